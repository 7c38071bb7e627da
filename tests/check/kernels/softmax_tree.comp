#version 460
// Softmax of each row, with trees in shared memory.
// check: --groups 4 --push u32:200 --buffer 0=f32:random:800 --buffer 1=f32:zero:800
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufY { float y[]; };
layout(push_constant) uniform Params { uint n; };
shared float red[64];
void main() {
  uint t = gl_LocalInvocationID.x, base = gl_WorkGroupID.x * n;
  float m = -3.4e38, sum = 0.0;
  for (uint i = t; i < n; i += 64) m = max(m, x[base + i]);
  red[t] = m;
  barrier();
  for (uint s = 32; s > 0; s >>= 1) { if (t < s) red[t] = max(red[t], red[t + s]); barrier(); }
  m = red[0];
  barrier();
  for (uint i = t; i < n; i += 64) sum += exp(x[base + i] - m);
#ifdef FAULT
  if (t == 5) sum = 0.0;
#endif
  red[t] = sum;
  barrier();
  for (uint s = 32; s > 0; s >>= 1) { if (t < s) red[t] += red[t + s]; barrier(); }
  for (uint i = t; i < n; i += 64) y[base + i] = exp(x[base + i] - m) / red[0];
}
