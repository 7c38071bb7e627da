#version 460
// Group norm of 4 channels of 16 pixels, summed by float atomics in shared memory.
// check: --groups 4 --buffer 0=f32:random:256 --buffer 1=f32:random:32 --buffer 2=f32:zero:256
#extension GL_EXT_shader_atomic_float : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) readonly buffer BufAffine { vec2 affine[]; };
layout(binding = 2) writeonly buffer BufY { float y[]; };
shared float sum, squares;
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (gl_LocalInvocationID.x == 0) { sum = 0.0; squares = 0.0; }
  barrier();
  atomicAdd(sum, x[i]);
  barrier();
  float d = x[i] - sum / 64.0;
#ifdef FAULT
  if (gl_LocalInvocationID.x != 17)
#endif
  atomicAdd(squares, d * d);
  barrier();
  y[i] = d / sqrt(squares / 64.0 + 1e-5) * affine[i / 16].x + affine[i / 16].y;
}
