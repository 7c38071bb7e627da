#version 460
// Scales and adds, and packs the result by packHalf2x16.
// check: --groups 4 --push f32:0.3 --buffer 0=f32:random:512 --buffer 1=f16:random:512 --buffer 2=f16:zero:512
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { vec2 x[]; };
layout(binding = 1) readonly buffer BufBias { uint bias[]; };
layout(binding = 2) writeonly buffer BufY { uint y[]; };
layout(push_constant) uniform Params { float scale; };
void main() {
  vec2 b = unpackHalf2x16(bias[gl_GlobalInvocationID.x]);
#ifdef FAULT
  b.y *= 0.9;
#endif
  y[gl_GlobalInvocationID.x] = packHalf2x16(x[gl_GlobalInvocationID.x] * scale + b);
}
