#version 460
// A load and a store in LAYOUT, gibibytes into an array of POINTEE. With ADDRESS_ALIGNMENT the array is behind a buffer
// address, to which the shader adds `step` bytes. With TENSOR, a slice goes most of the way.
#ifdef WIDE_INDICES
#extension GL_EXT_shader_64bit_indexing : require
#pragma shader_64bit_indexing
#endif
#include "support/common.glsl"
#extension GL_EXT_buffer_reference_uvec2 : require
#ifdef TENSOR
#extension GL_NV_cooperative_matrix2 : require
#endif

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
  #ifdef TENSOR
  tensorLayoutNV<2> tensor = createTensorLayoutNV(2);
  tensor = setTensorLayoutDimensionNV(tensor, stored / stride + M_ROWS, stride);
#define PLACE(at) at % stride, sliceTensorLayoutNV(tensor, at / stride, M_ROWS, 0, M_COLS)
  coopMatLoadTensorNV(m, ARRAY, PLACE(loaded));
#else
  coopMatLoad(m, ARRAY, loaded, stride, LAYOUT);
#endif
  STORE_PLAIN(M, m, result, 0u);
  LOAD_PLAIN(M, m, source, 0u);
#ifdef TENSOR
  coopMatStoreTensorNV(m, ARRAY, PLACE(stored));
#else
  coopMatStore(m, ARRAY, stored, stride, LAYOUT);
#endif
}
