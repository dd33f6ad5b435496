python = import('python').find_installation(pure: false)
package_folder = python.get_install_dir() / 'mirrored'

install_subdir(
  'mirrored',
  install_dir: python.get_install_dir(),
  install_tag: 'python-runtime',
  exclude_directories: '__pycache__',
)
install_subdir('../include/mirrored', install_dir: package_folder / 'include', install_tag: 'python-runtime')

# A wheel holds no links, so the package has the library under the name that the loader asks for.
package_library = shared_library(
  'mirrored',
  name_suffix: 'so.0',
  link_whole: internals,
  dependencies: library_deps,
  install: true,
  install_dir: package_folder,
  install_tag: 'python-runtime',
)

# All that these declare, with the headers that they include, becomes `lib` and `ffi`.
bound_headers = files('../include/mirrored/mirrored.h')
bind = [python, files('bind.py'), meson.project_source_root() / 'include']
binding_source = custom_target(
  input: bound_headers,
  output: '_cffi.c',
  depfile: '_cffi.d',
  command: [bind, '@OUTPUT@', '@DEPFILE@', '@INPUT@'],
)
binding = python.extension_module(
  '_cffi',
  binding_source,
  include_directories: public_includes,
  c_args: '-Wno-missing-prototypes',
  link_with: package_library,
  dependencies: python.dependency(),
  override_options: ['warning_level=0', 'optimization=1'], # generated, long and thin
  install: true,
  install_rpath: '$ORIGIN',
  install_tag: 'python-runtime',
  subdir: 'mirrored',
)

capsules = python.extension_module(
  '_capsules',
  'capsules.c',
  include_directories: library_includes,
  dependencies: python.dependency().as_system(),
  install: true,
  install_tag: 'python-runtime',
  subdir: 'mirrored',
)

package_targets = [binding, capsules]
subdir('companions')
alias_target('python-package', package_targets)
