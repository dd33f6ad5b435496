/* The least program that needs libmirrored-petsc, in C and in C++. */
#include <mirrored/petsc.h>

int main(int argc, char **argv) {
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscSF sf;
  PetscSFNode root = {0, 2};
  PetscCall(PetscSFCreate(PETSC_COMM_WORLD, &sf));
  PetscCall(PetscSFSetGraph(sf, 4, 1, NULL, PETSC_COPY_VALUES, &root, PETSC_COPY_VALUES));
  MirroredContext *context;
  MirroredSet *set;
  PetscCheck(mirrored_context_create("host", &context) == MIRRORED_OK, PETSC_COMM_SELF,
             PETSC_ERR_LIB, "%s", mirrored_last_error());
  PetscCall(PetscSFCreateMirroredSet(sf, 4, context, &set, NULL));
  PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%d owned, %d ghost\n", (int)mirrored_set_size(set),
                        (int)mirrored_set_ghost_count(set)));
  mirrored_set_destroy(set);
  mirrored_context_destroy(context);
  PetscCall(PetscSFDestroy(&sf));
  return PetscFinalize();
}
