#version 460
// GELU by Abramowitz and Stegun's erf.
// check: --groups 8 --buffer 0=f32:random:512 --buffer 1=f32:zero:512
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufY { float y[]; };
float erf(float v) {
  float t = 1.0 / (1.0 + 0.3275911 * abs(v));
#ifdef FAULT
  float p = t - 1.453152027;
#else
  float p = 1.061405429 * t - 1.453152027;
#endif
  p = (((p * t + 1.421413741) * t - 0.284496736) * t + 0.254829592) * t;
  return sign(v) * (1.0 - p * exp(-v * v));
}
void main() {
  float v = 4.0 * x[gl_GlobalInvocationID.x];
  y[gl_GlobalInvocationID.x] = 0.5 * v * (1.0 + erf(v * 0.70710678));
}
