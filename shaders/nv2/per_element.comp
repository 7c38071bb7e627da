#version 460
// A function of each element and its coordinates, with an extra scalar, an extra matrix, both or neither.
#include "support/common.glsl"
#include "nv2/dialect.glsl"

layout(push_constant) uniform Parameters { uint addend; };

M_T plain(const in uint row, const in uint column, const in M_T x) {
  return M_T(2) * x + M_T((37 * row + 11 * column) % 127);
}

M_T with_scalar(const in uint row, const in uint column, const in M_T x, const in uint extra) {
  return plain(row, column, x) + M_T(extra);
}

M_T with_matrix(const in uint row, const in uint column, const in M_T x, const in M_T y) {
  return plain(row, column, x) - M_T(3) * y;
}

M_T with_both(const in uint row, const in uint column, const in M_T x, const in uint extra, const in M_T y) {
  return with_matrix(row, column, x, y) + M_T(extra);
}

void main() {
  M_MATRIX x;
  M_MATRIX y;
  LOAD_PLAIN(M, x, source, 0);
  LOAD_PLAIN(M, y, source, 1);
  M_MATRIX r;
  per_element(r, x, FUNCTION_AND_ARGUMENTS);
  STORE_PLAIN(R, r, result, 0);
}
