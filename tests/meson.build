# Meson puts any library that a test depends on in that test's path, where the double would hide a
# real driver. So tests depend on stamps instead.
stamp = ['touch', '@OUTPUT@']

# The libraries that runs on `cuda` load.
cuda_targets = []
if cuda_headers_dep.found()
  subdir('cuda/double')
  cuda_targets += cuda_double
  cuda_double_stamp = custom_target(output: 'double.stamp', command: stamp, depends: cuda_double)
endif

# A Turkish locale, for LOCPATH. Where it cannot be made, the tests that need it fail and say why.
locale_folder = meson.current_build_dir()
locale_targets = []
localedef = find_program('localedef', required: false)
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/tr_TR')
  locale_targets += custom_target(
    output: 'tr_TR.ISO-8859-9',
    command: [localedef, '-i', 'tr_TR', '-f', 'ISO-8859-9', '@OUTPUT@'],
  )
endif

# Runs that compile the same kernels must not start together, so one of them goes later.
device_priorities = {'debug': -1, 'opencl-separate': -1}

# PoCL compiles a kernel for any size of group when the library asks for its binary, and again for the
# size of each launch. This leaves out the second; the examples and the generated forms keep it.
compile_once = {'POCL_WORK_GROUP_SPECIALIZATION': '0'}

# The suite `repeats` has slow runs that differ from others only in their kernels' shapes, their
# device, their program or their number of ranks. CI leaves them out under the sanitizers.
subdir('examples')
subdir('docs')

if not check_dep.found()
  subdir_done()
endif

subdir('support')

# Each folder adds its programs to this list; support/harness.h describes an entry.
test_programs = []
subdir('base')
subdir('backend')
subdir('device')
subdir('array')
subdir('mesh')
subdir('launch')
subdir('algebra')
subdir('kernel')
subdir('dlpack')
subdir('sparse')
subdir('parloop')
subdir('stream')
subdir('trace')
subdir('fuzz')
if mpi_dep.found()
  subdir('mpi')
  if petsc_dep.found() and mpiexec.found()
    subdir('petsc')
  endif
endif
if have_fortran
  subdir('fortran')
endif
subdir('faults')
subdir('scale')
subdir('threads')
if cuda_headers_dep.found()
  subdir('cuda')
endif

add_test_setup(
  'usual',
  exclude_suites: ['cubins'], # it runs only when --suite names it
  env: {
    'HWLOC_PLUGINS_BLACKLIST': 'hwloc_opencl', # or starting MPI starts OpenCL too
    'OPENBLAS_NUM_THREADS': '1', # or each program with PETSc starts by spinning on every core
  },
  is_default: true,
)

cuda_stamp = custom_target(output: 'cuda.stamp', command: stamp, depends: cuda_targets)

foreach program : test_programs
  program_file = executable(
    'test-' + program['name'],
    program['sources'],
    dependencies: [harness_dep, program.get('dependencies', mirrored_dep)],
    link_args: program.get('link_args', []),
  )
  repeats = ['oclgrind'] + program.get('repeats', [])
  foreach device, resource : test_devices
    variables = program.get('specialised', false) ? {} : compile_once
    if program.get('one_process', false) and device not in ['host', 'debug']
      variables += {'CK_FORK': 'no'}
    endif
    runs = device in program.get('devices', test_devices) ? [''] : []
    foreach options : program.get('variants', {}).get(device, [])
      runs += ',' + options
    endforeach
    foreach options : runs
      test(
        '@0@ @1@@2@'.format(program['name'], device, options),
        program_file,
        env: variables + {'TEST_DEVICE': resource + options},
        depends: device == 'cuda' ? cuda_stamp : [],
        suite: [program.get('suite', program['name']), device] + (
          device in repeats or (device == 'cuda' and options != '') ? ['repeats'] : []
        ),
        priority: options == '' ? device_priorities.get(device, 0) : 0,
        timeout: 600,
      )
    endforeach
  endforeach
endforeach
