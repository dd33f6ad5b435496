/* With q = K p, every reduction that an iteration needs. */
const double z = jacobi * r;
pq += p * q;
rp += r * p;
rz += r * z;
zq += z * q;
qjq += q * jacobi * q;
residual = fabs(r) > fabs(z) ? fabs(r) : fabs(z);
