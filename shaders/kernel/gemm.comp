#version 460
// R = A·B + C for any sizes, layouts and strides. A workgroup is one scope instance and makes one tile of one batch.
// A tile that is whole and aligned moves straight to or from its buffer. Any other goes through shared memory, with
// zeros beyond the edges. Without STAGING, which is for tiles that shared memory can hold, there must be no other.
// With LEAN, all tiles go through shared memory.
#include "support/common.glsl"
#include "support/mul_add.glsl"

layout(binding = 0) readonly buffer BufferA { A_T a[]; };
layout(binding = 1) readonly buffer BufferB { B_T b[]; };
layout(binding = 2) readonly buffer BufferC { C_T c[]; };
layout(binding = 3) writeonly buffer BufferR { R_T r[]; };

// In elements.
struct Placement {
  uint offset, stride, batch_stride, column_major;
};
layout(push_constant) uniform Problem {
  uint m, n, k;
  Placement a_place, b_place, c_place, r_place;
};

struct Tile {
  uint start, stride;
  bool column_major;
  uvec2 inside;  // How many of its rows and columns the matrix has.
  bool direct;
};

Tile tile_at(Placement place, uvec2 corner, uvec2 matrix_size, uvec2 tile_size, uint bytes) {
  Tile tile;
  tile.column_major = place.column_major != 0;
  tile.stride = place.stride;
  tile.start = place.offset + gl_WorkGroupID.z * place.batch_stride +
               (tile.column_major ? corner.y * place.stride + corner.x : corner.x * place.stride + corner.y);
  tile.inside = min(matrix_size - corner, tile_size);
  uint alignment = min(16, (tile.column_major ? tile_size.x : tile_size.y) * bytes) / bytes;
  tile.direct = tile.inside == tile_size && tile.start % alignment == 0 && tile.stride % alignment == 0;
#if defined(LEAN) && defined(STAGING)
  tile.direct = false;
#endif
  return tile;
}
#define TILE(P, place, corner, matrix_size) tile_at(place, corner, matrix_size, uvec2(P##_ROWS, P##_COLS), P##_BYTES)

#define ELEMENT(tile, row, column) \
  (tile.start + (tile.column_major ? column * tile.stride + row : row * tile.stride + column))

#ifdef STAGING
shared A_T staged_a[A_ROWS * A_STRIDE];
shared B_T staged_b[B_ROWS * B_STRIDE];
shared R_T staged_r[R_ROWS * R_STRIDE];
#ifdef C_IS_R
#define staged_c staged_r
#else
shared C_T staged_c[C_ROWS * C_STRIDE];
#endif

#define LOAD_STAGED(P, matrix, array, staged, tile)                                        \
  COPY_LOOP                                                                                \
  for (uint i = gl_LocalInvocationIndex; i < P##_ROWS * P##_COLS; i += WORKGROUP_SIZE) {   \
    uint row = i / P##_COLS, column = i % P##_COLS;                                        \
    if (row < tile.inside.x && column < tile.inside.y) {                                   \
      staged[row * P##_STRIDE + column] = array[ELEMENT(tile, row, column)];               \
    } else {                                                                               \
      staged[row * P##_STRIDE + column] = P##_T(0.0);                                      \
    }                                                                                      \
  }                                                                                        \
  barrier();                                                                               \
  coopMatLoad(matrix, staged, 0, P##_STRIDE, ROW_MAJOR);                                   \
  barrier();
#else
#define LOAD_STAGED(P, matrix, array, staged, tile)
#endif

#define DEFINE_LOAD(P, name, array, staged)                                \
  P##_MATRIX name(Tile tile) {                                             \
    P##_MATRIX matrix;                                                     \
    if (!tile.direct) {                                                    \
      LOAD_STAGED(P, matrix, array, staged, tile)                          \
    } else if (tile.column_major) {                                        \
      coopMatLoad(matrix, array, tile.start, tile.stride, COLUMN_MAJOR);   \
    } else {                                                               \
      coopMatLoad(matrix, array, tile.start, tile.stride, ROW_MAJOR);      \
    }                                                                      \
    return matrix;                                                         \
  }
DEFINE_LOAD(A, load_a, a, staged_a)
DEFINE_LOAD(B, load_b, b, staged_b)
DEFINE_LOAD(C, load_c, c, staged_c)

void store_r(R_MATRIX matrix, Tile tile) {
  if (!tile.direct) {
#ifdef STAGING
    coopMatStore(matrix, staged_r, 0, R_STRIDE, ROW_MAJOR);
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < tile.inside.x * tile.inside.y; i += WORKGROUP_SIZE) {
      uint row = i / tile.inside.y, column = i % tile.inside.y;
      r[ELEMENT(tile, row, column)] = staged_r[row * R_STRIDE + column];
    }
#endif
  } else if (tile.column_major) {
    coopMatStore(matrix, r, tile.start, tile.stride, COLUMN_MAJOR);
  } else {
    coopMatStore(matrix, r, tile.start, tile.stride, ROW_MAJOR);
  }
}

#ifdef R_TO_C_OPCODE
spirv_instruction(id = R_TO_C_OPCODE) C_MATRIX r_to_c(R_MATRIX matrix);
#endif

void main() {
  uvec2 corner = gl_WorkGroupID.yx * uvec2(R_ROWS, R_COLS);
  C_MATRIX addend = load_c(TILE(C, c_place, corner, uvec2(m, n)));
  R_MATRIX sum = R_MATRIX(R_T(0.0));
  MAIN_LOOP for (uint depth = 0; depth < k; depth += A_COLS) {
    A_MATRIX left = load_a(TILE(A, a_place, uvec2(corner.x, depth), uvec2(m, k)));
    B_MATRIX right = load_b(TILE(B, b_place, uvec2(depth, corner.y), uvec2(k, n)));
    R_MATRIX result = mul_add(left, right, addend);
#if defined(C_IS_R)
    sum = result;
    addend = result;
#elif defined(R_TO_C_OPCODE)
    sum = result;
    addend = r_to_c(result);
#elif defined(SUM_STEPS)
    // C's type may be too narrow for an integer sum, so the steps are added up in the result's.
    sum += result;
    addend = C_MATRIX(C_T(0.0));
#else
#error no form is chosen
#endif
  }
  store_r(sum, TILE(R, r_place, corner, uvec2(m, n)));
}
