#version 460
// Takes parts of an array of E_T: one at a start that the invocation reads, or one for each TAKE(i) in EACH_PART.
#include "qcom/sizes.glsl"

DECLARE_SIZE(WHOLE, 0);
DECLARE_SIZE(PART, 1);

layout(binding = 0) readonly buffer Source { E_T source[]; };
layout(binding = 1) writeonly buffer Result { E_T result[]; };
layout(binding = 2) readonly buffer Starts { int starts[]; };
layout(push_constant) uniform Parameters { uint period; };

void main() {
  if (own_row() % period != 0) return;
  E_T whole[WHOLE];
  for (uint i = 0; i < WHOLE; ++i) whole[i] = source[own_row() * WHOLE + i];
  E_T part[PART];
#ifdef EACH_PART
#define TAKE(index)                                    \
  extractSubArrayQCOM(whole, int(index * PART), part); \
  for (uint i = 0; i < PART; ++i) result[(own_row() * (WHOLE / PART) + index) * PART + i] = part[i];
  EACH_PART
#else
  extractSubArrayQCOM(whole, starts[own_row()], part);
  for (uint i = 0; i < PART; ++i) result[own_row() * PART + i] = part[i];
#endif
}
