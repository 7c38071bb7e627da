#version 460
// Each of the macros *_SITES is a list of { ACTION(n, ...) }, which cases/conditions/pipeline.cpp makes. Site n works on
// matrices of type M. The first RESULTS sites leave a result of type T in tile n, and the others are stores.
#include "support/common.glsl"
#if HAS_LOAD_TENSOR || HAS_PER_ELEMENT || HAS_REDUCE
#extension GL_NV_cooperative_matrix2 : require
#endif

layout(binding = 0) readonly buffer Operands { M_T operands[]; };
layout(binding = 1) writeonly buffer Results { T_T results[]; };
layout(binding = 2) readonly buffer Stored { uint stored[]; };
layout(binding = 3) uniform Uniforms { uvec4 uniforms[2]; };

#ifdef MUL_ADD_FLAGS
#include "support/mul_add.glsl"
layout(binding = 4) readonly buffer A { A_T a_data[]; };
layout(binding = 5) readonly buffer B { B_T b_data[]; };
layout(binding = 6) readonly buffer C { C_T c_data[]; };
A_MATRIX a;
B_MATRIX b;
R_MATRIX product;
#define FIRST_MEMORY 7
#else
#define FIRST_MEMORY 4
#endif

#ifdef MEMORY_ELEMENTS
layout(binding = FIRST_MEMORY) buffer InBuffer { M_T in_buffer[]; };
layout(buffer_reference, buffer_reference_align = 16) buffer Address { M_T data[]; };
layout(binding = FIRST_MEMORY + 2) buffer Staged { M_T staged[]; };
shared M_T in_shared[MEMORY_ELEMENTS];
#endif

layout(push_constant) uniform Parameters {
  uint pushed[7];
  uint one;
#ifdef MEMORY_ELEMENTS
  Address address;
#endif
};

// Every source has the same numbers.
#define SPECIALIZE(i) layout(constant_id = i) const uint specialized_##i = 0;
SPECIALIZE(0) SPECIALIZE(1) SPECIALIZE(2) SPECIALIZE(3) SPECIALIZE(4) SPECIALIZE(5) SPECIALIZE(6)
#define CONSTANT(i) uint(NUMBER_##i)
#define SPECIALIZED(i) specialized_##i
#define PUSHED(i) pushed[i]
#define UNIFORM(i) uniforms[i / 4][i % 4]
#define STORED(i) stored[i]
#define BUILT_IN(i) gl_NumWorkGroups.x * NUMBER_##i

// The sources of a matrix, besides `product`.
M_MATRIX x;
M_MATRIX y;
M_MATRIX computed;
const M_MATRIX constant_matrix = M_MATRIX(M_T(WIDE_T(ELEMENT)));

// GLSL has no spelling for some opcodes, and takes two steps for others.
#ifdef CHANGES_USE
#define DECLARE(code) spirv_instruction(extensions = ["SPV_NV_cooperative_matrix2"], capabilities = [5431], id = code)
#else
#define DECLARE(code) spirv_instruction(id = code)
#endif
#define OF_ONE(code) DECLARE(code) T_MATRIX op_##code(M_MATRIX m);
#define OF_TWO(code) DECLARE(code) M_MATRIX op_##code(M_MATRIX m, M_MATRIX n);
OF_ONE(109) OF_ONE(110) OF_ONE(111) OF_ONE(112) OF_ONE(113) OF_ONE(114) OF_ONE(115) OF_ONE(124) OF_ONE(126) OF_ONE(127)
OF_ONE(5293) OF_ONE(5390)
OF_TWO(128) OF_TWO(129) OF_TWO(130) OF_TWO(131) OF_TWO(132) OF_TWO(133) OF_TWO(134) OF_TWO(135) OF_TWO(136)
spirv_instruction(id = 80) M_MATRIX construct(M_T value);

#define TWICE(value) M_T(WIDE_T(value) * WIDE_T(2))
#if HAS_PER_ELEMENT
M_T some_twice(const in uint row, const in uint column, const in M_T value) {
  return M_T(WIDE_T(value) * WIDE_T((row + 2 * column) % 5 < 2 ? 2 : 1));
}
#endif
#if HAS_REDUCE
M_T larger(const in M_T p, const in M_T q) { return M_T(max(WIDE_T(p), WIDE_T(q))); }
#endif

// One store serves every site, since a store takes a software driver longer to compile than most sites do.
T_MATRIX kept[RESULTS];
#define KEEP(n, m) kept[n] = m;

#define TENSOR \
  setTensorLayoutStrideNV(setTensorLayoutDimensionNV(createTensorLayoutNV(2), M_ROWS, M_COLS), NUMBER_4, 1)
// Component 0 comes last, so that it is outside the loop.
#define COPY_COMPONENTS(to, from) for (int i = 1; i < to.length(); ++i) to[i] = from[i]; to[0] = from[0];

#define LOAD(n, array, offset, stride, order) M_MATRIX r; coopMatLoad(r, array, offset, stride, order); KEEP(n, r)
#define STORE(n, m, array, offset, stride, order) coopMatStore(m, array, offset, stride, order);
#define LOAD_TENSOR(n, array, offset) M_MATRIX r = x; coopMatLoadTensorNV(r, array, offset, TENSOR); KEEP(n, r)
#define STORE_TENSOR(n, m, array, offset) M_MATRIX r = m; coopMatStoreTensorNV(r, array, offset, TENSOR);
#define MULTIPLY(n, m) KEEP(n, mul_add(a, b, m))
#define UNARY(n, op, m) KEEP(n, op(m))
#define BINARY(n, op, first, second) KEEP(n, op(first, second))
#define SCALE(n, m) KEEP(n, m * operands[0])
#define FILL(n, value) KEEP(n, construct(M_T(WIDE_T(value))))
#define COMPONENTS(n, m) \
  M_MATRIX r = m; r[0] = TWICE(r[0]); for (int i = 1; i < r.length(); ++i) r[i] = TWICE(r[i]); KEEP(n, r)
#define PER_ELEMENT(n, m) M_MATRIX r; coopMatPerElementNV(r, m, some_twice); KEEP(n, r)
#define REDUCE(n, m) M_MATRIX r; coopMatReduceNV(r, m, gl_CooperativeMatrixReduceRowNV, larger); KEEP(n, r)

void called() { FUNCTION_SITES }

void main() {
  LOAD_PLAIN(M, x, operands, 0);
  LOAD_PLAIN(M, y, operands, 1);
#if HAS_ARITHMETIC
  computed = x + y;
#else
  computed = x;
  COPY_COMPONENTS(computed, y)
#endif

#ifdef MUL_ADD_FLAGS
  C_MATRIX c;
#if defined(LEAN) && !HAS_MULTIPLY
  // A is all zeros, which no compiler can know. The sites need only that a multiply makes their operand.
  a = A_MATRIX(a_data[0]);
  b = B_MATRIX(b_data[0]);
#else
  LOAD_PLAIN(A, a, a_data, 0);
  LOAD_PLAIN(B, b, b_data, 0);
#endif
  LOAD_PLAIN(C, c, c_data, 0);
  product = mul_add(a, b, c);
#endif
#if HAS_MULTIPLY
  // Of the operands of the sites, A is computed and B is loaded.
  const A_MATRIX loaded = a;
  a = A_MATRIX(A_T(0));
  COPY_COMPONENTS(a, loaded)
#endif

#ifdef MEMORY_ELEMENTS
  for (uint i = gl_LocalInvocationIndex; i < MEMORY_ELEMENTS; i += WORKGROUP_SIZE) in_shared[i] = staged[i];
  barrier();
#endif

  STRAIGHT_SITES
  if (one == 1) { BRANCH_SITES }
  for (uint turn = 0; turn < one; ++turn) { LOOP_SITES }
  switch (one) {
    case 1: SWITCH_SITES break;
    default: break;
  }
  called();

  [[dont_unroll]] for (uint n = 0; n < RESULTS * one; ++n) {
    T_MATRIX r = kept[0];
    [[unroll]] for (uint k = 1; k < RESULTS; ++k) {
      if (k == n) r = kept[k];
    }
    STORE_PLAIN(T, r, results, n);
  }
#ifdef MEMORY_ELEMENTS
  barrier();
  for (uint i = gl_LocalInvocationIndex; i < MEMORY_ELEMENTS; i += WORKGROUP_SIZE) staged[i] = in_shared[i];
#endif
}
