/* Text files that the build turns into strings; meson.build says which. */
#ifndef POISSON_EMBEDDED_H
#define POISSON_EMBEDDED_H

/* The cell's geometry, followed by the element kernels. */
extern const char embedded_triangle[];
extern const char embedded_tetrahedron[];

extern const char embedded_cg_start[];
extern const char embedded_cg_measure[];
extern const char embedded_cg_step[];

extern const char embedded_gear[];

#endif
