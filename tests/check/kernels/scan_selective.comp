#version 460
// A state-space recurrence, h = a h + b, as a Hillis-Steele scan.
// check: --groups 4 --buffer 0=f32:random:512 --buffer 1=f32:zero:256
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer BufX { vec2 x[]; };
layout(binding = 1) writeonly buffer BufY { float y[]; };
shared vec2 s[64];
void main() {
  uint t = gl_LocalInvocationID.x;
  float dt = 0.2 * log(1.0 + exp(x[gl_GlobalInvocationID.x].x));
  s[t] = vec2(exp(-dt), dt * x[gl_GlobalInvocationID.x].y);
#ifdef FAULT
  const uint end = 16;
#else
  const uint end = 64;
#endif
  for (uint d = 1; d < end; d *= 2) {
    barrier();
    vec2 left = t >= d ? s[t - d] : vec2(1, 0);
    barrier();
    s[t] = vec2(left.x * s[t].x, left.y * s[t].x + s[t].y);
  }
  y[gl_GlobalInvocationID.x] = s[t].y;
}
