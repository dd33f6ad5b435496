# The installed programs and the first example, run as a user would run them.

program_python = find_program('python3')
program_variables = {
  'ASAN_OPTIONS': 'intercept_tls_get_addr=0', # see support/main.c
  'EXAMPLES': meson.project_source_root() / 'examples',
  'FIRST': first_example.full_path(),
  'HAVE_OPENCL': opencl_dep.found().to_string(),
  'INFO': mirrored_info.full_path(),
  'LOCALES': locale_folder,
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(
    meson.current_source_dir() / 'leaks.supp',
  ),
  'PYTHONDONTWRITEBYTECODE': '1',
  'REGRESSION': regression_example.full_path(),
  'STENCIL': stencil_example.full_path(),
}
program_targets = [first_example, regression_example, stencil_example, mirrored_info, locale_targets]

program_devices = {'host': 'host', 'debug': 'debug'}
if opencl_dep.found()
  program_devices += {'opencl': 'opencl', 'opencl-separate': 'opencl,zero_copy=off'}
endif
if cuda_headers_dep.found()
  program_devices += {'cuda': 'cuda'}
  program_variables += {'CUDA_DOUBLE': cuda_double_folder, 'CUDA_LIBRARIES': cuda_library_folder}
  program_targets += cuda_double_stamp
endif

# Each entry is a script and the name of a device.
program_tests = [['info', 'host']]
foreach name, resource : program_devices
  program_tests += [['first', name], ['stencil', name]]
endforeach
program_tests += [['regression', 'debug']] + (cuda_headers_dep.found() ? [['regression', 'cuda']] : [])

scenes = executable(
  'scenes',
  'scenes.c',
  c_args: '-D_GNU_SOURCE',
  dependencies: [mirrored_dep, dependency('threads')],
)
program_variables += {
  'HEAT': heat_example.full_path(),
  'LOCALES': locale_folder,
  'SCENES': scenes.full_path(),
}
program_targets += [heat_example, scenes, locale_targets]
program_tests += [['heat', 'debug']]
foreach name, resource : program_devices
  program_tests += [['trace', name]]
endforeach
if cuda_headers_dep.found()
  nvtx_tool = shared_module('nvtx-tool', 'nvtx_tool.c', dependencies: cuda_headers_dep)
  program_variables += {'NVTX_TOOL': nvtx_tool.full_path()}
  program_targets += nvtx_tool
endif

faulty_calls = ['array_axpy', 'array_cast', 'array_dot', 'array_gemm', 'array_prefetch']
faulty_calls += ['array_scale', 'parloop_add_global', 'parloop_run']
faulty_info = executable(
  'faulty-info',
  'planted_faults.c',
  objects: mirrored_info.extract_all_objects(recursive: false),
  include_directories: include_directories('..'),
  link_args: '-Wl,--wrap=mirrored_' + ',--wrap=mirrored_'.join(faulty_calls),
  dependencies: [mirrored_dep, m_dep],
)
program_variables += {'FAULTY_INFO': faulty_info.full_path()}
program_targets += faulty_info
program_tests += [['check', 'host']]

if mpi_dep.found()
  strips_mpiexec = find_program('mpiexec', required: get_option('check'))
  if strips_mpiexec.found()
    program_variables += {
      'EULER': mirrored_euler.full_path(),
      'EXTRUDED': mirrored_extruded.full_path(),
      'MPIEXEC': strips_mpiexec.full_path(),
    }
    program_targets += [mirrored_euler, mirrored_extruded]
    foreach name, resource : program_devices
      program_tests += [['euler', name], ['extruded', name]]
    endforeach
  endif
endif

if have_poisson
  program_variables += {'POISSON': mirrored_poisson.full_path()}
  program_targets += mirrored_poisson
  foreach name, resource : program_devices
    program_tests += [['poisson_solves', name]]
  endforeach
  program_tests += [['poisson_strategies', opencl_dep.found() ? 'opencl-separate' : 'debug']]
  foreach script : ['poisson_meshes', 'poisson_output', 'poisson_refusals']
    program_tests += [[script, 'host']]
  endforeach

  poisson_mpiexec = find_program('mpiexec', required: get_option('check'))
  if poisson_mpiexec.found()
    program_variables += {'MPIEXEC': poisson_mpiexec.full_path()}
    foreach name : ['host', opencl_dep.found() ? 'opencl-separate' : 'debug']
      program_tests += [['poisson_ranks', name]]
    endforeach
    if have_double_petsc
      program_variables += {'REACTION': reaction_example.full_path()}
      program_targets += reaction_example
      foreach name : ['host', 'debug']
        program_tests += [['poisson_ksp', name], ['reaction', name]]
      endforeach
    endif
  endif

  gmsh = find_program('gmsh', required: get_option('check'))
  if gmsh.found()
    program_variables += {'GMSH': gmsh.full_path()}
    program_tests += [['poisson_gmsh', 'host']]
  endif
endif

foreach entry : program_tests
  test(
    '@0@ @1@'.format(entry[0], entry[1]),
    program_python,
    args: files('test_@0@.py'.format(entry[0])),
    env: program_variables + {'TEST_DEVICE': program_devices[entry[1]]},
    depends: program_targets,
    suite: ['examples'] + {'opencl': ['repeats'], 'cuda': ['cuda', 'repeats']}.get(entry[1], []),
    priority: device_priorities.get(entry[1], 0),
    timeout: 300,
  )
endforeach

if is_variable('cuda_double')
  test(
    'gpu_check cuda',
    program_python,
    args: files('test_gpu_check.py'),
    env: program_variables + {
      'BENCH_GPU': bench_gpu.full_path(),
      'CUDA_HOME': import('fs').parent(cuda_library_folder),
      'GPU_CHECK': meson.project_source_root() / 'scripts/gpu-check',
      'LD_LIBRARY_PATH': cuda_double_folder + ':' + cuda_library_folder,
      'MIRRORED_CUBLAS': '/nonexistent', # it cannot start without a GPU
    },
    depends: [mirrored_info, bench_gpu, cuda_double],
    suite: ['examples', 'cuda', 'repeats'], # mirrored-info's check runs there too
    timeout: 300,
  )
endif
