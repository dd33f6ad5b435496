/* Mirrored: arrays that live on a host and a device at once, and parallel loops over them.
 *
 * Handles are opaque and reference-counted. Objects keep alive what they use, so they can be
 * destroyed in any order, and destroying NULL does nothing. A call that fails returns a status,
 * sets mirrored_last_error(), and leaves every value as it was, unless the device is lost or the
 * message says that it stopped on the way. A query of a NULL handle gives zero, NULL or "". Rows,
 * columns and arguments count from 0, in messages too.
 *
 * A function's comment ends with [ownership | errors | copies | ranks], or a word for all four. The
 * reference, in docs/reference/, defines those words and spells them out for each function. */
#ifndef MIRRORED_MIRRORED_H
#define MIRRORED_MIRRORED_H

#include <mirrored/algebra.h>
#include <mirrored/array.h>
#include <mirrored/assembly.h>
#include <mirrored/compilation.h>
#include <mirrored/context.h>
#include <mirrored/dlpack.h>
#include <mirrored/expression.h>
#include <mirrored/halo.h>
#include <mirrored/iteration.h>
#include <mirrored/kernel.h>
#include <mirrored/memory.h>
#include <mirrored/mesh.h>
#include <mirrored/pairwise.h>
#include <mirrored/parloop.h>
#include <mirrored/sparse.h>
#include <mirrored/status.h>
#include <mirrored/stream.h>
#include <mirrored/trace.h>
#include <mirrored/types.h>

#endif
