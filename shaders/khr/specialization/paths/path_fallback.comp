#version 460
// A constant of 0 stands for a value that is known only at run time.
// Results: 1 6 | 2 6 | 3 6 | 4 6
// Constants: 1=0 2=6
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint first = 5;
layout(constant_id = 2) const uint second = 0;
#define OR_RUN_TIME(constant) (constant == 0 ? I + 1 : constant)

void main() {
  COPY(0, OR_RUN_TIME(first))
  COPY(1, OR_RUN_TIME(second))
}
