#version 460
// Quantizes blocks of 8 to 4 bits with a minimum and a step, packed in a word.
// check: --groups 2 --buffer 0=f32:random:1024 --buffer 1=u32:zero:128 --buffer 2=f32:zero:256
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufQ { uint q[]; };
layout(binding = 2) writeonly buffer BufRange { vec2 range[]; };
void main() {
  uint b = gl_GlobalInvocationID.x, word = 0;
  float lo = x[b * 8], hi = lo;
  for (uint i = 1; i < 8; ++i) { lo = min(lo, x[b * 8 + i]); hi = max(hi, x[b * 8 + i]); }
  float d = max((hi - lo) / 15.0, 1e-8);
#ifdef FAULT
  const float bias = 0.0;
#else
  const float bias = 0.5;
#endif
  for (uint i = 0; i < 8; ++i) word |= min(uint((x[b * 8 + i] - lo) / d + bias), 15u) << (4 * i);
  q[b] = word;
  range[b] = vec2(lo, d);
}
