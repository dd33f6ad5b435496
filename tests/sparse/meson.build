sparse_model = files('model.c')
assembly_model = files('assembly_model.c')

test_programs += {
  'name': 'sparse',
  'one_process': true,
  'sources': [
    files('diagonals.c', 'products.c', 'refusals.c', 'reuse.c'),
    sparse_model,
    mesh_objects,
  ],
  'dependencies': internals_dep,
  'variants': {'oclgrind': ['strategy=atomics']},
}

test_programs += {
  'name': 'sparse-assembly',
  'one_process': true,
  'sources': [files('assembly.c', 'assembly_refusals.c'), assembly_model, mesh_objects],
  'variants': {'debug': ['strategy=atomics'], 'oclgrind': ['strategy=atomics'], 'cuda': ['strategy=colours']},
  'suite': 'sparse',
}
