#version 460
// R = A·B + C, as in an indirect convolution: a table says where each run of A_COLS elements of a row of A lies, or
// that it is in the border, which is zero. B is column-major, and padded to whole tiles.
#include "support/common.glsl"

#include "kernel/qcom_rows.glsl"

layout(binding = 0) readonly buffer Image { A_T image[]; };
layout(binding = 1) readonly buffer Table { uint starts[]; };
layout(binding = 2) readonly buffer BufferB { B_T b[]; };
layout(binding = 3) readonly buffer BufferC { C_T c[]; };
layout(binding = 4) writeonly buffer BufferR { R_T r[]; };
layout(push_constant) uniform Problem { uint m, n, k, stride; };  // The stride of C and R.

const uint BORDER = 0xffffffffu;

void main() {
  C_T addend[C_COLS];
  for (uint j = 0; j < C_COLS; ++j) {
    addend[j] = owns_row(m) && FIRST_COLUMN + j < n ? c[own_row() * stride + FIRST_COLUMN + j] : C_T(0);
  }
  C_MATRIX sum;
  vectorToCoopmatQCOM(addend, sum);

  uint taps = (k + A_COLS - 1) / A_COLS;
  for (uint tap = 0; tap < taps; ++tap) {
    uint start = owns_row(m) ? starts[own_row() * taps + tap] : BORDER;
    uint count = start == BORDER ? 0 : k - tap * A_COLS;
    A_MATRIX left;
    GATHER(left, image, start, count)
    B_MATRIX right;
    coopMatLoad(right, b, (FIRST_COLUMN * taps + tap) * B_ROWS, taps * B_ROWS, COLUMN_MAJOR);
    sum = mul_add(left, right, sum);
  }
  SCATTER(sum, r, m, n, stride)
}
