#version 460
// Softplus with a threshold, as in PyTorch.
// check: --groups 8 --push f32:30,20 --buffer 0=f32:random:512 --buffer 1=f32:zero:512
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufY { float y[]; };
layout(push_constant) uniform Params { float beta, threshold; };
void main() {
  float v = x[gl_GlobalInvocationID.x], z = beta * v;
#ifdef FAULT
  float soft = max(v, 0.0);
#else
  float soft = log(1.0 + exp(z)) / beta;
#endif
  y[gl_GlobalInvocationID.x] = z > threshold ? v : soft;
}
