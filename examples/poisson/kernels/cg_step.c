/* pq is zero once the residual is, and then the step changes nothing. */
const double alpha = pq > 0 ? rz / pq : 0;
u += alpha * p;
r -= alpha * q;
if (jacobi == 0) r = 0; /* a node on the boundary has no equation */
const double z = jacobi * r;
next_rz += r * z;
residual = fabs(r) > fabs(z) ? fabs(r) : fabs(z);
