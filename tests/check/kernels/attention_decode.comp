#version 460
// One query against 48 keys, with an online softmax and soft-capped scores.
// check: --groups 1 --buffer 0=f32:random:16 --buffer 1=f32:random:768 --buffer 2=f32:random:3072 --buffer 3=f32:zero:64
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufQ { vec4 q[]; };
layout(binding = 1) readonly buffer BufKeys { vec4 keys[]; };
layout(binding = 2) readonly buffer BufValues { float values[]; };
layout(binding = 3) writeonly buffer BufY { float y[]; };
void main() {
  float m = uintBitsToFloat(0xFF800000u), l = 0.0, acc = 0.0;
  for (uint j = 0; j < 48; ++j) {
    float s = 0.0;
    for (uint d = 0; d < 4; ++d) s += dot(q[d], keys[j * 4 + d]);
    s = 30.0 * tanh(s / 30.0);
#ifdef FAULT
    if (j == 40) continue;
#endif
    float next = max(m, s), keep = exp(m - next), p = exp(s - next);
    l = l * keep + p;
    acc = acc * keep + p * values[j * 64 + gl_LocalInvocationID.x];
    m = next;
  }
  y[gl_LocalInvocationID.x] = acc / l;
}
