fuzz_sources = files('cache.c', 'fuzz.c', 'lines.c', 'resource.c', 'source.c')
fuzz_sources += files(
  'calls/algebra.c',
  'calls/arrays.c',
  'calls/loops.c',
  'calls/matrices.c',
  'calls/sequence.c',
  'calls/streams.c',
  'calls/world.c',
)
fuzz_dep = declare_dependency(
  link_with: static_library('fuzz', fuzz_sources, dependencies: internals_dep),
  compile_args: '-DFUZZ_SEEDS="@0@"'.format(meson.current_source_dir() / 'seeds'),
  dependencies: internals_dep,
)

# scripts/fuzz configures such a build.
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  foreach target : ['resource', 'cache', 'source', 'calls']
    executable(
      'fuzz-' + target,
      'libfuzzer.c',
      c_args: '-DFUZZ_TARGET=fuzz_' + target,
      link_args: '-fsanitize=fuzzer',
      dependencies: fuzz_dep,
    )
  endforeach
endif

test_programs += {'name': 'fuzz', 'sources': files('replay.c'), 'dependencies': fuzz_dep, 'devices': ['host']}
