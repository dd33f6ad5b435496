/* The interior rows of a matrix as a CPU takes them: in bands of consecutive rows, four rows at a
 * time. A product is bound by memory and by mispredicted ends of rows, so a band reads as few bytes
 * of index as it can, and takes rows of one length together. The values stay as they are. */
#ifndef SPARSE_BANDS_H
#define SPARSE_BANDS_H

#include "sparse/listing.h"

typedef enum {
  BAND_SHIFTED, /* a row's columns are those of the row before, plus 1: one row's are read */
  BAND_NARROW,  /* its columns are 16-bit offsets from its least one */
  BAND_WIDE,    /* its columns are the matrix's indices */
} BandKind;

/* The Indices of a band's row in the table. */
enum {
  BAND_KIND,
  BAND_FIRST_ROW,
  BAND_ROWS,
  BAND_FIRST_ENTRY,
  BAND_LEAST_COLUMN,
  BAND_FIRST_OFFSET,
  BAND_FIELDS
};

/* A band that is not shifted ends once it has about so many entries, which stay in the cache. */
enum { BAND_ENTRIES = 1024 };

typedef struct {
  MirroredArray *table;
  MirroredArray *chunks;  /* Indices: the first band of each, and then the end */
  MirroredArray *turns;   /* a byte for each row: a band's rows by length, from its first row */
  MirroredArray *offsets; /* of the narrow bands, one after another */
} Bands;

/* Starts from zeros. If it fails, they are to be cleared. */
MirroredStatus bands_make(const Origin *origin, Bands *bands);

void bands_clear(Bands *bands);

#endif
