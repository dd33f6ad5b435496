/* What every benchmark uses. */
#ifndef HARNESS_HARNESS_H
#define HARNESS_HARNESS_H

#include <mirrored/mirrored.h>

#include "check.h"
#include "data.h"
#include "race.h"
#include "table.h"

#endif
