#version 460
// Results: =5 =3
#include "support/routing.glsl"
void main() {
  MATRIX a = FILLED(3);
  MATRIX b = FILLED(5);
  SWAP_COMPONENTS(a, b);
  STORE(0, a);
  STORE(1, b);
}
