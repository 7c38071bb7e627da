#version 460
// Layer norm by Welford's recurrence; an invocation takes a row.
// check: --groups 1 --push u32:96 --buffer 0=f32:random:6144 --buffer 1=f32:zero:6144
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufY { float y[]; };
layout(push_constant) uniform Params { uint n; };
void main() {
  uint base = gl_GlobalInvocationID.x * n;
  float mean = 0.0, m2 = 0.0;
  for (uint i = 0; i < n; ++i) {
    float v = x[base + i] + 3.0, d = v - mean;
    mean += d / float(i + 1);
#ifdef FAULT
    if (i == 11) continue;
#endif
    m2 += d * (v - mean);
  }
  float sd = sqrt(m2 / float(n) + 1e-5);
  for (uint i = 0; i < n; ++i) y[base + i] = (x[base + i] + 3.0 - mean) / sd;
}
