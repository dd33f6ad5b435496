/* The Lagrange tetrahedron of degree 3, with equally spaced nodes. */
#ifndef HIGH_ORDER_ELEMENT_H
#define HIGH_ORDER_ELEMENT_H

enum {
  DEGREE = 3,
  NODES = (DEGREE + 1) * (DEGREE + 2) * (DEGREE + 3) / 6,
  MODES = DEGREE * (DEGREE + 1) * (DEGREE + 2) / 6, /* of the space that a derivative lies in */
};

typedef struct {
  int weights[NODES][4]; /* a node's barycentric coordinates, times DEGREE */
  /* Each shape function's derivatives, in an orthonormal basis. For an affine cell the modes serve
   * as the points of an exact rule with weights of 1, and no true rule has so few. */
  double derivatives[3][MODES][NODES];
  /* The integrals of derivative a of function i times derivative b of function j. */
  double integrals[3][3][NODES][NODES];
} Element;

const Element *reference_element(void);

/* |det J| inv(J) inv(J)^T, for the cell with those corners. */
void cell_metric(double corners[4][3], double metric[3][3]);

void cell_matrix(double corners[4][3], double matrix[NODES][NODES]);

#endif
