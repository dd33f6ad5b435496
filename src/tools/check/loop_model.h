/* A loop over a mesh of triangles, run by the library and, one element at a time, in plain C. */
#ifndef CHECK_LOOP_MODEL_H
#define CHECK_LOOP_MODEL_H

#include "operand.h"

enum { CORNERS = 3, MAX_COMPONENTS = 2, MAX_ARGUMENTS = 16 };

typedef enum { ON_NODES, ON_CELLS, GLOBAL } Place;

typedef struct {
  const char *name; /* NULL ends a list */
  Place place;
  MirroredAccess access;
  MirroredType type;
  size_t components;
} Parameter;

typedef struct {
  const char *name;
  const char *source;        /* it may use the type Real, which is FLOAT64 if the device has that */
  void (*call)(void **with); /* the same text, compiled into this program */
  Parameter parameters[MAX_ARGUMENTS];
} Kernel;

typedef struct {
  const Kernel *kernel;
  size_t cells, count;
  int32_t *corners; /* [cells][CORNERS] */
  Operand arguments[MAX_ARGUMENTS];
  MirroredParloop *loop;
} Model;

/* With random data. The last few nodes belong to no cell. */
Model model_create(Trial *trial, const Kernel *kernel, bool is_shuffled);

/* Brings the arguments' expected values up to date with one more run. */
void model_advance(Trial *trial, const Model *model);

void expect_model(Trial *trial, const Model *model);

#endif
