#version 460
// Results: =3 | 0
#include "support/routing.glsl"
void main() {
  MATRIX m = FILLED(3);
  if (ODD) LOAD(m, 0);
  STORE(0, m);
}
