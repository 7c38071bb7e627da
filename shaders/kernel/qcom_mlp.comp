#version 460
// Y = relu(X·W1 + b1)·W2 + b2. The hidden layer never reaches memory: its accumulator becomes arrays, whose sub-arrays
// become the next A. Weights are column-major. They and the biases are padded to whole tiles.
#include "support/common.glsl"

#include "kernel/qcom_rows.glsl"

layout(binding = 0) readonly buffer Inputs { A_T x[]; };
layout(binding = 1) readonly buffer FirstWeights { B_T w1[]; };
layout(binding = 2) readonly buffer FirstBias { R_T b1[]; };
layout(binding = 3) readonly buffer SecondWeights { B_T w2[]; };
layout(binding = 4) readonly buffer SecondBias { R_T b2[]; };
layout(binding = 5) writeonly buffer Outputs { R_T y[]; };
layout(push_constant) uniform Problem { uint m, n, k, hidden, x_stride, y_stride; };  // `hidden` is whole tiles.

R_MATRIX first_layer(uint first_unit) {
  uint padded_k = (k + A_COLS - 1) / A_COLS * A_COLS;
  R_MATRIX sum;
  coopMatLoad(sum, b1, first_unit, 0, ROW_MAJOR);
  for (uint depth = 0; depth < k; depth += A_COLS) {
    uint count = owns_row(m) ? k - depth : 0;
    A_MATRIX left;
    GATHER(left, x, own_row() * x_stride + depth, count)
    B_MATRIX right;
    coopMatLoad(right, w1, first_unit * padded_k + depth, padded_k, COLUMN_MAJOR);
    sum = mul_add(left, right, sum);
  }
  return sum;
}

void main() {
  R_MATRIX sum;
  coopMatLoad(sum, b2, FIRST_COLUMN, 0, ROW_MAJOR);
  for (uint first_unit = 0; first_unit < hidden; first_unit += R_COLS) {
    R_MATRIX layer = first_layer(first_unit);
    R_T units[R_COLS];
    coopmatToVectorQCOM(layer, units);
    // An invocation that owns no row has an undefined array.
    for (uint j = 0; j < R_COLS; ++j) units[j] = owns_row(m) ? max(units[j], R_T(0)) : R_T(0);

    for (uint start = 0; start < R_COLS; start += A_COLS) {
      R_T part[A_COLS];
      extractSubArrayQCOM(units, int(start), part);
      A_MATRIX left;
      GATHER(left, part, 0, A_COLS)
      B_MATRIX right;
      coopMatLoad(right, w2, FIRST_COLUMN * hidden + first_unit + start, hidden, COLUMN_MAJOR);
      sum = mul_add(left, right, sum);
    }
  }
  SCATTER(sum, y, m, n, y_stride)
}
