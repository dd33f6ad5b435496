// The default mesh of mirrored-poisson: a gear with a keyed bore and two round windows.
// gear.msh is made from this file by:  gmsh -2 -format msh41 gear.geo

teeth = 14;
tip = 50; root = 41; // radii of the teeth
bore = 9; key = 2.5; // the bore's radius, and half the keyway's width
windows = 2; window = 6; ring = 24; // their number and radius, and the radius of their centres
size = 3.2;

Point(1) = {0, 0, 0, size};

// Each tooth has four corners: up one flank, across the tip and down the other.
phases[] = {0, 0.17, 0.43, 0.6};
radii[] = {root, tip, tip, root};
corners = 4 * teeth;
For i In {0 : corners - 1}
  angle = 2 * Pi * (Floor(i / 4) + phases[i % 4]) / teeth;
  Point(100 + i) = {radii[i % 4] * Cos(angle), radii[i % 4] * Sin(angle), 0, size};
EndFor
For i In {0 : corners - 1}
  Line(100 + i) = {100 + i, 100 + (i + 1) % corners};
EndFor
Curve Loop(1) = {100 : 100 + corners - 1};

shoulder = Sqrt(bore^2 - key^2);
Point(2) = {-key, shoulder, 0, size / 2};
Point(3) = {0, -bore, 0, size};
Point(4) = {key, shoulder, 0, size / 2};
Point(5) = {key, bore + key, 0, size / 2};
Point(6) = {-key, bore + key, 0, size / 2};
Circle(2) = {2, 1, 3};
Circle(3) = {3, 1, 4};
Line(4) = {4, 5};
Line(5) = {5, 6};
Line(6) = {6, 2};
Curve Loop(2) = {2 : 6};

For i In {0 : windows - 1}
  angle = 2 * Pi * i / windows - Pi / 2;
  first = 200 + 10 * i;
  Point(first + 3) = {ring * Cos(angle), ring * Sin(angle), 0, size};
  For j In {0 : 2}
    Point(first + j) = {ring * Cos(angle) + window * Cos(2 * Pi * j / 3),
                        ring * Sin(angle) + window * Sin(2 * Pi * j / 3), 0, size};
  EndFor
  For j In {0 : 2}
    Circle(first + j) = {first + j, first + 3, first + (j + 1) % 3};
  EndFor
  Curve Loop(3 + i) = {first : first + 2};
EndFor

Plane Surface(1) = {1 : 2 + windows};
Physical Surface("gear") = {1};
