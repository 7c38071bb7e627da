#version 460
// Results: =1 | =2 | =3 | =4
#include "support/routing.glsl"
void main() {
  MATRIX all[4] = {FILLED(1), FILLED(2), FILLED(3), FILLED(4)};
  STORE(0, all[I]);
}
