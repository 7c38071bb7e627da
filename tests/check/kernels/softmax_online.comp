#version 460
// Online softmax with a running maximum; an invocation takes a row.
// check: --groups 1 --push u32:48 --push f32:6 --buffer 0=f32:random:3072 --buffer 1=f32:zero:3072
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufY { float y[]; };
layout(push_constant) uniform Params { uint n; float scale; };
void main() {
  uint base = gl_GlobalInvocationID.x * n;
  float m = -1e30, d = 0.0;
  for (uint i = 0; i < n; ++i) {
    float v = x[base + i] * scale, next = max(m, v);
#ifdef FAULT
    if (i == 7) continue;
#endif
    d = d * exp(m - next) + exp(v - next);
    m = next;
  }
  for (uint i = 0; i < n; ++i) y[base + i] = exp(x[base + i] * scale - m) / d;
}
