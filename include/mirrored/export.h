/* Linkage and visibility of the public functions. */
#ifndef MIRRORED_EXPORT_H
#define MIRRORED_EXPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define MIRRORED_API __attribute__((visibility("default")))
#else
#define MIRRORED_API
#endif

#ifdef __cplusplus
#define MIRRORED_BEGIN_DECLS extern "C" {
#define MIRRORED_END_DECLS }
#else
#define MIRRORED_BEGIN_DECLS
#define MIRRORED_END_DECLS
#endif

#endif
