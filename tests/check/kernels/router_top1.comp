#version 460
// Picks each token's likeliest of 8 experts after a sigmoid, by comparing with the maximum.
// check: --groups 1 --buffer 0=f32:random:512 --buffer 1=s32:zero:64 --buffer 2=f32:zero:64
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { float x[]; };
layout(binding = 1) writeonly buffer BufExpert { int expert[]; };
layout(binding = 2) writeonly buffer BufWeight { float weight[]; };
void main() {
  float p[8], top = 0.0, sum = 0.0;
  for (int e = 0; e < 8; ++e) {
    p[e] = 1.0 / (1.0 + exp(-x[gl_GlobalInvocationID.x * 8 + e]));
    top = max(top, p[e]);
    sum += p[e];
  }
#ifdef FAULT
  sum -= p[7];
#endif
  int pick = 0;
  for (int e = 7; e >= 0; --e) if (p[e] == top) pick = e;
  expert[gl_GlobalInvocationID.x] = pick;
  weight[gl_GlobalInvocationID.x] = p[pick] / sum;
}
