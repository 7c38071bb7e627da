#version 460
// A LOAD or STORE that may leave the range of binding 0, beside a control that stays in range.
#include "support/common.glsl"

layout(binding = 0) buffer Tested { M_T data[]; };
layout(binding = 1) buffer Control { M_T control[]; };
layout(binding = 2) buffer Plain { M_T plain[]; };
layout(push_constant) uniform Parameters {
  uint element;
  uint stride;
};

void main() {
  M_MATRIX m;
#if defined(LOAD)
  coopMatLoad(m, data, 0, stride, LAYOUT);
  STORE_PLAIN(M, m, control, 0);
  coopMatLoad(m, data, element, stride, LAYOUT);
  STORE_PLAIN(M, m, plain, 0);
#elif defined(STORE)
  LOAD_PLAIN(M, m, plain, 0);
  STORE_PLAIN(M, m, control, 0);
  coopMatStore(m, data, element, stride, LAYOUT);
#else
#error no form is chosen
#endif
}
