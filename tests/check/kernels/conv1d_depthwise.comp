#version 460
// A causal depthwise convolution of width 4, with hard swish.
// check: --groups 4 --buffer 0=f32:random:256 --buffer 1=f32:random:16 --buffer 2=f32:zero:256
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) readonly buffer BufTaps { vec4 taps[]; };
layout(binding = 2) writeonly buffer BufY { float y[]; };
shared float line[67];
void main() {
  uint t = gl_LocalInvocationID.x;
  if (t < 3) line[t] = 0.0;
  line[t + 3] = 3.0 * x[gl_GlobalInvocationID.x];
  barrier();
  vec4 window = vec4(line[t], line[t + 1], line[t + 2], line[t + 3]);
#ifdef FAULT
  if (t == 32) window.x = 0.0;
#endif
  float v = dot(window, taps[gl_WorkGroupID.x]);
  y[gl_GlobalInvocationID.x] = v * clamp(v + 3.0, 0.0, 6.0) / 6.0;
}
