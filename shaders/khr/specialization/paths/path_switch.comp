#version 460
// A switch on an expression picks a case that falls through.
// Results: 1 =3 | 2 =3 | 3 =3 | 4 =3
// Constants: 1=6
#include "khr/specialization.glsl"

layout(constant_id = 1) const int activation = 0;

void main() {
  TILE(x, I);
  MATRIX y = FILLED(1);
  switch (activation % 4 - 1) {
    case -1: y = x; break;
    case 1: LOAD(x, I + 1);
    case 2: y = FILLED(3); break;
    default: LOAD(y, 7);
  }
  STORE(0, x);
  STORE(1, y);
}
