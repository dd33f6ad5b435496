/* On entry r is the load, q is K u, and jacobi is the diagonal of K. Afterwards jacobi is zero on
 * the boundary, so no search direction ever moves a Dirichlet value. */
jacobi = interior ? 1 / jacobi : 0;
r = interior ? r - q : 0;
p = jacobi * r;
residual = fabs(r) > fabs(p) ? fabs(r) : fabs(p);
