/* What every benchmark uses. */
#ifndef HARNESS_HARNESS_H
#define HARNESS_HARNESS_H

#include <mirrored/mirrored.h>

#include "check.h"
#include "choice.h"
#include "data.h"
#include "label.h"
#include "race.h"
#include "rows.h"

#endif
