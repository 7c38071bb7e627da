#version 460
// Reinterprets an array of FROM_T as one of TO_T and, if BACK is defined, as one of FROM_T again.
#include "qcom/sizes.glsl"

DECLARE_SIZE(FROM_LENGTH, 0);
DECLARE_SIZE(TO_LENGTH, 1);

layout(binding = 0) readonly buffer Source { FROM_T source[]; };
#ifdef BACK
layout(binding = 1) writeonly buffer Result { FROM_T result[]; };
#else
layout(binding = 1) writeonly buffer Result { TO_T result[]; };
#endif
layout(push_constant) uniform Parameters { uint period; };

void main() {
  if (own_row() % period != 0) return;
  FROM_T given[FROM_LENGTH];
  for (uint i = 0; i < FROM_LENGTH; ++i) given[i] = source[own_row() * FROM_LENGTH + i];
  TO_T there[TO_LENGTH];
  bitcastQCOM(given, there);
#ifdef BACK
  FROM_T back[FROM_LENGTH];
  bitcastQCOM(there, back);
  for (uint i = 0; i < FROM_LENGTH; ++i) result[own_row() * FROM_LENGTH + i] = back[i];
#else
  for (uint i = 0; i < TO_LENGTH; ++i) result[own_row() * TO_LENGTH + i] = there[i];
#endif
}
