#version 460
// Average and maximum pooling, 3x3 with stride 2 and padding.
// check: --groups 2 --buffer 0=f32:random:512 --buffer 1=f32:zero:256
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufY { vec2 y[]; };
void main() {
  ivec2 o = ivec2(gl_LocalInvocationID.x % 8, gl_LocalInvocationID.x / 8);
  float sum = 0.0, top = -1.0 / 0.0;
  int count = 0;
  for (int k = 0; k < 9; ++k) {
    ivec2 p = 2 * o + ivec2(k % 3, k / 3) - 1;
    if (any(lessThan(p, ivec2(0))) || any(greaterThan(p, ivec2(15)))) continue;
#ifdef FAULT
    if (k == 8) continue;
#endif
    float v = x[gl_WorkGroupID.x * 256 + p.y * 16 + p.x];
    sum += v; top = max(top, v); ++count;
  }
  y[gl_GlobalInvocationID.x] = vec2(sum / float(count), top);
}
