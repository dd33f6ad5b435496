extruded_sources = files('main.c', 'prisms.c', 'transport.c')
foreach name, inputs : {
  'facets': files('kernels/flow.c', 'kernels/facets.c'),
  'update': files('kernels/update.c'),
}
  extruded_sources += custom_target(
    'extruded_' + name,
    input: inputs,
    output: name + '_source.c',
    command: [embed, '@OUTPUT@', name + '_source', '@INPUT@'],
  )
endforeach

mirrored_extruded = executable(
  'mirrored-extruded',
  extruded_sources,
  dependencies: example_program_dep,
)
