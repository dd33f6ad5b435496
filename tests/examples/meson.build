# The installed programs and the first example, run as a user would run them.

program_python = find_program('python3')
program_variables = {
  'EXAMPLES': meson.project_source_root() / 'examples',
  'FIRST': first_example.full_path(),
  'HAVE_OPENCL': opencl_dep.found().to_string(),
  'INFO': mirrored_info.full_path(),
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(
    meson.current_source_dir() / 'leaks.supp',
  ),
  'PYTHONDONTWRITEBYTECODE': '1',
}
program_targets = [first_example, mirrored_info]

program_devices = {'host': 'host', 'debug': 'debug'}
if opencl_dep.found()
  program_devices += {'opencl': 'opencl', 'opencl-separate': 'opencl,zero_copy=off'}
endif

# Each entry is a script and the name of a device.
program_tests = [['info', 'host']]
foreach name, resource : program_devices
  program_tests += [['first', name]]
endforeach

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
    suite: 'examples',
    timeout: 300,
  )
endforeach
