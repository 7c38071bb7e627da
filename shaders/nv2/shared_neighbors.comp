#version 460
// Both factors of a multiply of workgroup scope come from shared arrays of ELEMENT_T, each of which follows a small
// array. Specialization shrinks those, and decides whether they are used.
#include "support/common.glsl"
#include "support/chain.glsl"

layout(binding = 0) readonly buffer ElementsA { A_ELEMENT_T a_elements[]; };
layout(binding = 1) readonly buffer ElementsB { B_ELEMENT_T b_elements[]; };
layout(binding = 4) writeonly buffer Sums { uint sums[]; };
layout(constant_id = 0) const uint count = 1024;
layout(constant_id = 1) const bool is_used = true;

// An element holds so many COMPONENTS.
#define A_LINE (A_STRIDE / A_COMPONENTS)
#define B_LINE (B_STRIDE / B_COMPONENTS)

shared NEIGHBOR_T before[count];
shared A_ELEMENT_T left[A_ROWS * A_LINE];
shared NEIGHBOR_T between[count];
shared B_ELEMENT_T right[B_ROWS * B_LINE];

void main() {
  const uint self = gl_LocalInvocationIndex;
  if (is_used && self < count) before[self] = NEIGHBOR_T(1 + self);
  for (uint i = self; i < left.length(); i += WORKGROUP_SIZE) left[i] = a_elements[i];
  if (is_used && self < count) between[self] = NEIGHBOR_T(100 + self);
  for (uint i = self; i < right.length(); i += WORKGROUP_SIZE) right[i] = b_elements[i];
  barrier();

  A_MATRIX a;
  B_MATRIX b;
  C_MATRIX c;
  coopMatLoad(a, left, 0, A_LINE, ROW_MAJOR);
  coopMatLoad(b, right, 0, B_LINE, ROW_MAJOR);
  LOAD_C(c, 0);
  STORE_R(mul_add(a, b, c), 0);

  barrier();
  const uint other = WORKGROUP_SIZE - 1 - self;
  if (is_used && other < count) sums[other] = uint(before[other]) + 256 * uint(between[other]);
}
