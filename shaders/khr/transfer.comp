#version 460
// One LOAD or STORE under test, in LAYOUT, through an array of POINTEE. The array is in shared memory if
// SHARED_ELEMENTS is defined, behind a buffer address if ADDRESS_ALIGNMENT is, and else in a storage buffer.
#include "support/common.glsl"

#ifdef ADDRESS_ALIGNMENT
layout(buffer_reference, buffer_reference_align = ADDRESS_ALIGNMENT) buffer Address { POINTEE data[]; };
#define ARRAY address.data
#else
#define Address uvec2
layout(binding = 0) buffer Tested { POINTEE data[]; };
#define ARRAY data
#endif

#ifdef SHARED_ELEMENTS
shared POINTEE staged[SHARED_ELEMENTS];
#undef ARRAY
#define ARRAY staged
#endif

layout(binding = 1) buffer Plain { M_T plain[]; };
layout(push_constant) uniform Parameters {
  Address address;
  uint element;
  uint stride;
  uint buffer_elements;
};

void main() {
#ifdef SHARED_ELEMENTS
  for (uint i = gl_LocalInvocationIndex; i < buffer_elements; i += WORKGROUP_SIZE) staged[i] = data[i];
  barrier();
#endif

  M_MATRIX m;
#if defined(LOAD)
  coopMatLoad(m, ARRAY, element, stride, LAYOUT);
  STORE_PLAIN(M, m, plain, 0);
#elif defined(STORE)
  LOAD_PLAIN(M, m, plain, 0);
  coopMatStore(m, ARRAY, element, stride, LAYOUT);
#else
#error no form is chosen
#endif

#if defined(SHARED_ELEMENTS) && defined(STORE)
  barrier();
  for (uint i = gl_LocalInvocationIndex; i < buffer_elements; i += WORKGROUP_SIZE) data[i] = staged[i];
#endif
}
