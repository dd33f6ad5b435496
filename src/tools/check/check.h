/* mirrored-info --check: compares a device with references in plain C, through the public API. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include <stdbool.h>

/* Prints a line for each check and a total, and returns whether all passed. resource is as for
 * mirrored_context_create. */
bool check_resource(const char *resource);

#endif
