/* What cuModuleLoadData() takes: PTX, or a cubin. */
#ifndef DOUBLE_IMAGE_H
#define DOUBLE_IMAGE_H

#include "driver.h"

/* Checks that the device and the driver can run the image, and gives its PTX, which the caller
 * frees. The machine code of a cubin is never run: -lineinfo makes it carry its PTX as well. */
CUresult image_ptx(const void *image, char **ptx);

#endif
