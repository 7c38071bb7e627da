#version 460
// The shape, the padding of the rows and thus the length are all specialized.
// Results: 1 0 | 2 1 | 3 2 | 4 3
// Constants: 1=1
// Quick: hardware
#include "khr/specialization.glsl"

layout(constant_id = 8) const uint rows = 1;
layout(constant_id = 9) const uint columns = 1;
layout(constant_id = 1) const uint gap = 0;
const uint STRIDE = (columns + M_STRIDE - 1) / M_STRIDE * M_STRIDE * (1 + gap);
shared M_T first[rows * STRIDE];
shared M_T second[rows * STRIDE];

void main() {
  EACH_BELOW(SIZE) {
    first[i / M_STRIDE * STRIDE + i % M_STRIDE] = source[I * SIZE + i];
    second[i / M_STRIDE * STRIDE + i % M_STRIDE] = source[(I + 1) * SIZE + i];
  }
  barrier();
  coopmat<M_T, SCOPE, rows, columns, M_USE> x, y;
  coopMatLoad(x, first, 0, STRIDE, ROW_MAJOR);
  coopMatLoad(y, second, 0, STRIDE, ROW_MAJOR);
  STORE(0, y);
  STORE(1, x);
}
