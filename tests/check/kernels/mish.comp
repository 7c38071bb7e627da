#version 460
// Mish, in a loop that strides by the grid.
// check: --groups 2 --buffer 0=f32:random:500 --buffer 1=f32:zero:500
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufY { float y[]; };
void main() {
  for (uint i = gl_GlobalInvocationID.x; i < x.length(); i += gl_NumWorkGroups.x * 64) {
    float v = 8.0 * x[i];
#ifdef FAULT
    float s = log(1.0 + exp2(v));
#else
    float s = log(1.0 + exp(v));
#endif
    y[i] = v * tanh(s);
  }
}
