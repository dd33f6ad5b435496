/* Ranges for Nsight and other tools of NVTX 3. That is a header and no library: each copy of it
 * loads the tool that the environment names, and hands it a table of functions to fill in. This is
 * such a copy, for the two functions that we call. */
#ifndef BASE_NVTX_H
#define BASE_NVTX_H

#include <stdbool.h>

/* Only the first call counts. As in NVTX, a tool that does not load is passed over in silence. */
void nvtx_attach(const char *tool);

bool nvtx_is_attached(void);

/* Once it is attached. */
void nvtx_push(const char *title);
void nvtx_pop(void);

#endif
