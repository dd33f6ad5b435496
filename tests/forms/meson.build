# Kernels from the real FFCx and loopy. scripts/test-forms installs those, and runs this suite.

alias_target('forms-libraries', mirrored_mpi, cuda_double)

forms_variables = {
  'LD_LIBRARY_PATH': cuda_double_folder + ':' + cuda_library_folder,
  'MIRRORED_MPI_LIBRARY': mirrored_mpi.full_path(),
  'OPENBLAS_NUM_THREADS': '1',
  'PYTHONPYCACHEPREFIX': meson.current_build_dir() / 'bytecode',
}
forms_command = ['-c', 'exec "${FORMS_PYTHON:?run scripts/test-forms}" "$@"', 'sh', files('run.py')]
forms_modules = ['test_ffcx', 'test_loopy']
forms_serial_modules = forms_modules + ['test_guide', 'test_reassembly']

# Each is a name, a device and its modules. The slowest start first.
forms_runs = [
  ['opencl', 'opencl', forms_serial_modules + 'test_hexahedra'],
  ['opencl-separate', 'opencl,zero_copy=off,strategy=atomics', forms_serial_modules],
  ['host', 'host', forms_serial_modules + 'test_hexahedra'],
  ['cuda', 'cuda', forms_serial_modules],
  ['debug', 'debug', forms_serial_modules],
]
foreach run : forms_runs
  test(
    'forms ' + run[0],
    find_program('sh'),
    args: [forms_command, run[2]],
    env: forms_variables + {'TEST_DEVICE': run[1]} + (
      run[1].startswith('opencl') ? {'MALLOC_PERTURB_': '0'} : {} # see support/fixture.c
    ),
    suite: 'forms',
    timeout: 600,
  )
endforeach
test(
  'forms debug on 3',
  mpiexec,
  args: ['-n', '3', 'sh', forms_command, forms_modules],
  env: mpi_variables + forms_variables + {'TEST_DEVICE': 'debug'},
  suite: 'forms',
  timeout: 600,
)
