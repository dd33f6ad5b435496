/* pq and rz are zero once the residual is, and then the step changes nothing. */
const double alpha = pq > 0 ? rp / pq : 0;
/* What rz will be for the new r, without a second reduction. The next iteration measures it afresh,
 * so rounding errors do not build up. */
const double next_rz = rz - 2 * alpha * zq + alpha * alpha * qjq;
const double beta = rz > 0 && next_rz > 0 ? next_rz / rz : 0;
u += alpha * p;
r -= alpha * q;
if (jacobi == 0) r = 0; /* a node on the boundary has no equation */
p = jacobi * r + beta * p;
