#version 460
// Results: =3 =0
#include "support/routing.glsl"
void main() {
  STORE(0, FILLED(3));
  STORE(1, FILLED(0));
}
