/* A loop of any shape against a serial model. Its kernel is written from the shape: it folds all
 * that it reads into one number, and makes from that a different number for all that it stores. */
#ifndef TESTS_ITERATION_MODEL_H
#define TESTS_ITERATION_MODEL_H

#include "geometry.h"

enum { MAX_ARGUMENTS = 12 };

/* PLACES follows the SHARED argument that it locates. */
typedef enum { END, OWN, MAP_0, MAP_1, MAP_2, SHARED, PLACES, ELEMENT, LAYER } Source;

enum {
  JOINED = 1,         /* with the argument before it */
  LAST_COMPONENT = 2, /* alone */
  MIDDLE_COMPONENT = 4,
  SAME_DAT = 8, /* as the argument before it */
};

typedef struct {
  Source source;
  MirroredAccess access;
  MirroredType type;
  size_t components;
  unsigned flags;
} ArgumentShape;

typedef struct {
  Columns columns;
  MirroredRegion region;
  MapShape maps[MAX_MAPS];
  ArgumentShape arguments[MAX_ARGUMENTS];
} Shape;

/* Draws a geometry with a base of that size. The loop runs, runs again with no copies, and runs
 * after writes to what its maps were made from. Gives the number of cells that it visited. */
size_t model_try(const Shape *shape, uint64_t seed, size_t size);

#endif
