#version 460
// The index and value of each row's largest scaled logit, by a tree.
// check: --groups 8 --push f32:0.7 --buffer 0=f32:random:2048 --buffer 1=u32:zero:8 --buffer 2=f32:zero:8
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufIndex { uint index[]; };
layout(binding = 2) writeonly buffer BufValue { float value[]; };
layout(push_constant) uniform Params { float temperature; };
shared float best[64];
shared uint at[64];
void main() {
  uint t = gl_LocalInvocationID.x;
  best[t] = -1e30;
  at[t] = 0;
  for (uint i = t; i < 256; i += 64) {
    float v = x[gl_WorkGroupID.x * 256 + i] / temperature;
#ifdef FAULT
    if (i >= 128) break;
#endif
    if (v > best[t]) { best[t] = v; at[t] = i; }
  }
  for (uint s = 32; s > 0; s >>= 1) {
    barrier();
    if (t < s && best[t + s] > best[t]) { best[t] = best[t + s]; at[t] = at[t + s]; }
  }
  if (t == 0) { index[gl_WorkGroupID.x] = at[0]; value[gl_WorkGroupID.x] = best[0]; }
}
