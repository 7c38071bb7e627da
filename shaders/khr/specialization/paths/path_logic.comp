#version 460
// Each choice differs from its default.
// Results: 0 1 2 | 1 2 3 | 2 3 4 | 3 4 5
// Constants: 1=1 2=0 3=-1
// Quick: hardware
#include "khr/specialization.glsl"

layout(constant_id = 1) const bool yes = false;
layout(constant_id = 2) const bool no = true;
layout(constant_id = 3) const int sign = 1;
const bool FIRST = yes && !no;
const bool SECOND = (yes ^^ no) == (sign > 0) || no;
const bool THIRD = bool(sign - 1) && uint(sign) > 5u;

void main() {
  if (FIRST) COPY(0, I) else COPY(0, 7)
  if (SECOND) COPY(1, 7) else COPY(1, I + 1)
  if (THIRD) COPY(2, I + 2) else COPY(2, 7)
}
