#version 460
#include "khr/pressure/common.glsl"
#define SUBTRACT(n, next) LOAD_PLAIN(M, x, source, n % 3 + 1); m = x - m;
void main() {
  M_MATRIX x, m;
  LOAD_PLAIN(M, m, source, 0);
  EACH(SUBTRACT)
  STORE_PLAIN(M, m, result, 0);
}
