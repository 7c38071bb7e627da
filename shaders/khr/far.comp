#version 460
// A load and a store in LAYOUT, gibibytes into an array of POINTEE. With ADDRESS_ALIGNMENT the array is behind a buffer
// address, to which the shader adds `step` bytes.
#include "support/common.glsl"
#extension GL_EXT_buffer_reference_uvec2 : require

#ifdef ADDRESS_ALIGNMENT
layout(buffer_reference, buffer_reference_align = ADDRESS_ALIGNMENT) buffer Far { POINTEE data[]; };
#define ARRAY far.data
#else
layout(binding = 0) buffer Far { POINTEE data[]; };
#define ARRAY data
#endif
layout(binding = 1) readonly buffer Source { M_T source[]; };
layout(binding = 2) writeonly buffer Result { M_T result[]; };
layout(push_constant) uniform Parameters {
  uvec2 address;
  uvec2 step;
  uint loaded;
  uint stored;
  uint stride;
};

void main() {
#ifdef ADDRESS_ALIGNMENT
  uint carry;
  const uint low = uaddCarry(address.x, step.x, carry);
  Far far = Far(uvec2(low, address.y + step.y + carry));
#endif
  M_MATRIX m;
  coopMatLoad(m, ARRAY, loaded, stride, LAYOUT);
  STORE_PLAIN(M, m, result, 0);
  LOAD_PLAIN(M, m, source, 0);
  coopMatStore(m, ARRAY, stored, stride, LAYOUT);
}
