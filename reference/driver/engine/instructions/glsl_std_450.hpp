#pragma once

#include "reference/driver/engine/decoder.hpp"

namespace coopcheck::driver {

// The instructions of GLSL.std.450 that a compute shader can use.
// clang-format off
enum class Glsl : uint32_t {
  round = 1, round_even, trunc, f_abs, s_abs, f_sign, s_sign, floor, ceil, fract,
  radians = 11, degrees, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, atan2,
  pow = 26, exp, log, exp2, log2, sqrt, inverse_sqrt, determinant, matrix_inverse, modf, modf_struct,
  f_min = 37, u_min, s_min, f_max, u_max, s_max, f_clamp, u_clamp, s_clamp, f_mix,
  step = 48, smooth_step, fma, frexp, frexp_struct, ldexp,
  pack_snorm_4x8 = 54, pack_unorm_4x8, pack_snorm_2x16, pack_unorm_2x16, pack_half_2x16, pack_double_2x32,
  unpack_snorm_2x16 = 60, unpack_unorm_2x16, unpack_half_2x16, unpack_snorm_4x8, unpack_unorm_4x8, unpack_double_2x32,
  length = 66, distance, cross, normalize, face_forward, reflect, refract, find_i_lsb, find_s_msb, find_u_msb,
  n_min = 79, n_max, n_clamp,
};
// clang-format on

// Those that take whole vectors or GLSL's own matrices.
bool decode_geometric(Decoder& decoder, const Source& source, Glsl name);

}  // namespace coopcheck::driver
