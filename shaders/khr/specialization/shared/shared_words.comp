#version 460
// Arrays of words, whose length is a quotient that is rounded up.
// Results: 1 0 | 2 1 | 3 2 | 4 3
// Constants: 1=1
#include "khr/specialization.glsl"

layout(constant_id = 1) const uint tiles = 0;
const uint WORDS = (tiles * SIZE * M_BYTES + 15) / 16 * 4 + 4;
shared uint first[WORDS];
shared uint second[WORDS];
#define IN_WORDS 0, M_STRIDE * M_BYTES / 4, ROW_MAJOR

void main() {
  TILE(x, I);
  TILE(y, I + 1);
  coopMatStore(x, first, IN_WORDS);
  coopMatStore(y, second, IN_WORDS);
  barrier();
  coopMatLoad(x, second, IN_WORDS);
  coopMatLoad(y, first, IN_WORDS);
  STORE(0, x);
  STORE(1, y);
}
