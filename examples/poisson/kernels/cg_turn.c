const double beta = rz > 0 ? next_rz / rz : 0;
p = jacobi * r + beta * p;
