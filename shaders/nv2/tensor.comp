#version 460
// One tensor LOAD or STORE. cases/nv2/tensor_access.cpp turns a TensorForm into the macros, and fills `Geometry`.
#include "support/common.glsl"
#extension GL_NV_cooperative_matrix2 : require
#ifdef LANES
#extension GL_NV_cooperative_matrix_decode_vector : require
#if LANES > 4
#extension GL_EXT_long_vector : require
#endif
#endif

// The array's element type decides only where the tensor starts.
layout(binding = 0) buffer Tensor { uint data[]; };
layout(binding = 1) readonly buffer Source { M_T source[]; };
layout(binding = 2) writeonly buffer Result { M_T result[]; };

struct Axis {
  uint block, dimension, stride, span;
  uint first_offset, second_offset, view_extent, view_stride;
};
layout(binding = 3) uniform Geometry {
  uvec4 clip;
  uint clamp_value, base, words;
  Axis axes[5];
};

#if defined(ADDRESS)
layout(buffer_reference, buffer_reference_align = 16) buffer Address { uint data[]; };
layout(push_constant) uniform Parameters { Address address; };
#define ARRAY address.data
#elif defined(SHARED_WORDS)
shared uint staged[SHARED_WORDS];
#define ARRAY staged
#elif defined(BUFFER)
#define ARRAY data
#else
#error no form is chosen
#endif

#ifdef DECODER
#include "nv2/decoders.glsl"
#endif

// AXES(f) is the list f(0), ..., f(RANK - 1).
#define EACH_1(f) f(0)
#define EACH_2(f) f(0), f(1)
#define EACH_3(f) f(0), f(1), f(2)
#define EACH_4(f) f(0), f(1), f(2), f(3)
#define EACH_5(f) f(0), f(1), f(2), f(3), f(4)
#define PASTE(x, y) x##y
#define EACH(n, f) PASTE(EACH_, n)(f)
#define AXES(f) EACH(RANK, f)
#define VIEW_AXES(f) EACH(VIEW_RANK, f)

#define BLOCK(d) axes[d].block
#define DIMENSION(d) axes[d].dimension
#define STRIDE(d) axes[d].stride
#define ALIGNED_STRIDE(d) (d == RANK - 1 ? 1 : axes[d].stride & ~15)
#define OFFSET(d) (axes[d].first_offset + axes[d].second_offset)
#define ALIGNED_SLICE(d) OFFSET(d) & (d == RANK - 1 ? ~15 : ~0), axes[d].span
// A second slice adds to the first one's offset, and replaces its span.
#define FIRST_SLICE(d) axes[d].first_offset, 1
#define SECOND_SLICE(d) axes[d].second_offset, axes[d].span
#define VIEW_EXTENT(d) axes[d].view_extent
#define VIEW_STRIDE(d) axes[d].view_stride

void main() {
  tensorLayoutNV<RANK, CLAMP_MODE> tensor = createTensorLayoutNV(RANK, CLAMP_MODE);
#ifdef BLOCKS
#ifdef GIVEN_STRIDES
  tensor = setTensorLayoutBlockSizeNV(tensor, AXES(BLOCK));
#else
  tensor = setTensorLayoutBlockSizeNV(tensor, BLOCKS);
#endif
#endif
  tensor = setTensorLayoutDimensionNV(tensor, AXES(DIMENSION));
  tensor = setTensorLayoutClampValueNV(tensor, clamp_value);
#ifdef ALIGNED_STRIDES
  tensor = setTensorLayoutStrideNV(tensor, AXES(ALIGNED_STRIDE));
  tensor = sliceTensorLayoutNV(tensor, AXES(ALIGNED_SLICE));
#else
#ifdef GIVEN_STRIDES
  tensor = setTensorLayoutStrideNV(tensor, AXES(STRIDE));
#endif
  tensor = sliceTensorLayoutNV(tensor, AXES(FIRST_SLICE));
  tensor = sliceTensorLayoutNV(tensor, AXES(SECOND_SLICE));
#endif

#ifdef VIEW_RANK
#if VIEW_EXTENTS == 0
  tensorViewNV<VIEW_RANK, false, PERMUTATION> view = createTensorViewNV(VIEW_RANK, false, PERMUTATION);
#else
  tensorViewNV<VIEW_RANK, true, PERMUTATION> view = createTensorViewNV(VIEW_RANK, true, PERMUTATION);
  view = setTensorViewDimensionsNV(view, VIEW_AXES(VIEW_EXTENT));
#endif
#if VIEW_EXTENTS == 2
  view = setTensorViewStrideNV(view, VIEW_AXES(VIEW_STRIDE));
#endif
#ifdef CLIPPED
  view = setTensorViewClipNV(view, clip.x, clip.y, clip.z, clip.w);
#endif
#define PLACE ARRAY, base, tensor, view
#else
#define PLACE ARRAY, base, tensor
#endif

#ifdef SHARED_WORDS
  for (uint i = gl_LocalInvocationIndex; i < words; i += WORKGROUP_SIZE) staged[i] = data[i];
  barrier();
#endif

  // A clipped element of a load keeps this value.
  M_MATRIX m;
  LOAD_PLAIN(M, m, source, 0);
#if defined(STORE)
  coopMatStoreTensorNV(m, PLACE);
#elif defined(LOAD) && defined(LANES)
  coopMatLoadTensorNV(m, PLACE, decode_scalar, decode_vector);
#elif defined(LOAD) && defined(DECODER)
  coopMatLoadTensorNV(m, PLACE, decode_scalar);
#elif defined(LOAD)
  coopMatLoadTensorNV(m, PLACE);
#else
#error no form is chosen
#endif
  STORE_PLAIN(M, m, result, 0);

#if defined(SHARED_WORDS) && defined(STORE)
  barrier();
  for (uint i = gl_LocalInvocationIndex; i < words; i += WORKGROUP_SIZE) data[i] = staged[i];
#endif
}
