#version 460
// A per-element function with the extra PARAMETERS, which gets ARGUMENTS and adds the number VALUE that they make. The
// sum is taken in WIDE_T, since bf16 has no arithmetic.
#include "support/common.glsl"
#include "nv2/dialect.glsl"

#ifdef WITH_ADDRESS
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Address { uint word; };
#else
#define Address uvec2
#endif
layout(push_constant) uniform Parameters {
  Address address;
  uint p;
  uint q;
};
layout(constant_id = 0) const uint specialized = 1;
struct Pair {
  float first;
  uvec2 second;
};

M_T add(const in uint row, const in uint column, const in M_T x, PARAMETERS) {
  return M_T(WIDE_T(x) + WIDE_T((3 * row + column) % 8) + WIDE_T(VALUE));
}

// Gives `first`, since q is at least 2.
M_MATRIX copied_in_array(M_MATRIX first, M_MATRIX second) {
  M_MATRIX both[2] = {first, second};
  for (uint i = 0; i < q; ++i) both[i % 2] = both[0];
  return both[1];
}

void main() {
  M_MATRIX x;
  M_MATRIX y;
  M_MATRIX z;
  LOAD_PLAIN(M, x, source, 0);
  LOAD_PLAIN(M, y, source, 1);
  LOAD_PLAIN(M, z, source, 2);
  M_MATRIX r;
  per_element(r, x, add, ARGUMENTS);
  STORE_PLAIN(R, r, result, 0);
}
