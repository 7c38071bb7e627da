#version 460
// Layer norm in two passes, with gain and bias.
// check: --groups 4 --push u32:256 --push f32:1e-5 --buffer 0=f32:random:1024 --buffer 1=f32:random:512 --buffer 2=f32:zero:1024
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) readonly buffer BufAffine { vec2 affine[]; };
layout(binding = 2) writeonly buffer BufY { float y[]; };
layout(push_constant) uniform Params { uint n; float eps; };
shared float red[64];
float total(float v) {
  barrier();
  red[gl_LocalInvocationID.x] = v;
  barrier();
  for (uint s = 32; s > 0; s /= 2) { if (gl_LocalInvocationID.x < s) red[gl_LocalInvocationID.x] += red[gl_LocalInvocationID.x + s]; barrier(); }
  return red[0];
}
void main() {
  uint t = gl_LocalInvocationID.x, base = gl_WorkGroupID.x * n;
  float s = 0.0, q = 0.0;
  for (uint i = t; i < n; i += 64) s += x[base + i];
  float mean = total(s) / float(n);
  for (uint i = t; i < n; i += 64) { float d = x[base + i] - mean; q += d * d; }
#ifdef FAULT
  if (t == 9) q = 0.0;
#endif
  float inv = inversesqrt(total(q) / float(n) + eps);
  for (uint i = t; i < n; i += 64) y[base + i] = (x[base + i] - mean) * inv * affine[i].x + affine[i].y;
}
