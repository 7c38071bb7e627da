#include "framework/shader/rewrite/detours.hpp"

#include <array>
#include "framework/shader/rewrite/rewrite.hpp"

namespace coopcheck::parsed {
namespace {

using enum Op;

// Of GLSL.std.450.
// clang-format off
enum class Extended : uint8_t {
  f_abs = 4, s_abs, f_sign,
  f_min = 37, u_min, s_min, f_max, u_max, s_max, f_clamp, u_clamp, s_clamp, f_mix,
  fma = 50,
  n_min = 79, n_max, n_clamp,
};
// clang-format on
using enum Extended;

// A scalar, and the means to calculate in its type. No call takes two arguments that emit, whose order would be open.
struct Number {
  Builder* builder;
  uint32_t x;
  uint32_t type;
  uint32_t bits;
  uint32_t word_zero;
  uint32_t zero;

  [[nodiscard]] uint32_t op(Op code, const Ids& operands) const { return builder->value(code, type, operands); }
  [[nodiscard]] uint32_t op(Extended code, const Ids& operands) const {
    return builder->extended(static_cast<uint32_t>(code), type, operands);
  }
  [[nodiscard]] uint32_t in(uint32_t other, Op code, const Ids& operands) const {
    return builder->value(code, other, operands);
  }
  [[nodiscard]] uint32_t test(Op code, const Ids& operands) const { return in(builder->bool_type(), code, operands); }
  [[nodiscard]] uint32_t pair(uint32_t first, uint32_t second) const {
    return in(builder->declare(OpTypeVector, 0, {type, 2}), OpCompositeConstruct, {first, second});
  }
  [[nodiscard]] uint32_t word(uint32_t value) const {
    return in(builder->word_type(), OpIAdd, {word_zero, builder->word(value)});
  }

  // For integers.
  [[nodiscard]] uint32_t ones() const { return op(OpNot, {zero}); }
  [[nodiscard]] uint32_t one() const { return op(OpSNegate, {ones()}); }
  [[nodiscard]] uint32_t most() const { return op(OpShiftRightLogical, {ones(), builder->word(1)}); }

  // For floats.
  [[nodiscard]] uint32_t unit() const { return op(OpConvertUToF, {word(1)}); }
  [[nodiscard]] uint32_t twin() const { return op(OpFSub, {x, zero}); }
};

using Detour = uint32_t (*)(const Number&);
using N = const Number&;

constexpr auto integer_detours = std::to_array<Detour>({
    [](N n) { return n.op(OpSelect, {n.test(OpULessThanEqual, {n.x, n.ones()}), n.x, n.zero}); },
    [](N n) { return n.op(u_min, {n.x, n.ones()}); },
    [](N n) { return n.op(OpIAdd, {n.x, n.zero}); },
    [](N n) { return n.op(OpISub, {n.x, n.zero}); },
    [](N n) { return n.op(OpIMul, {n.x, n.one()}); },
    [](N n) { return n.op(OpSDiv, {n.x, n.one()}); },
    [](N n) { return n.op(OpShiftLeftLogical, {n.x, n.zero}); },
    [](N n) { return n.op(OpShiftRightLogical, {n.x, n.zero}); },
    [](N n) { return n.op(OpShiftRightArithmetic, {n.x, n.zero}); },
    [](N n) { return n.op(OpBitwiseOr, {n.x, n.zero}); },
    [](N n) { return n.op(OpBitwiseXor, {n.x, n.zero}); },
    [](N n) { return n.op(OpBitwiseAnd, {n.x, n.ones()}); },
    [](N n) { return n.op(OpSNegate, {n.op(OpISub, {n.zero, n.x})}); },
    [](N n) { return n.op(u_max, {n.x, n.zero}); },
    [](N n) { return n.op(u_clamp, {n.x, n.zero, n.ones()}); },
    [](N n) { return n.op(OpCompositeExtract, {n.pair(n.zero, n.x), 1}); },
    [](N n) { return n.op(OpVectorExtractDynamic, {n.pair(n.x, n.zero), n.word_zero}); },
    // By way of the other sign, or for a narrow integer by way of a word.
    [](N n) {
      const uint32_t word = n.builder->word_type();
      if (n.bits < 32) return n.op(OpSConvert, {n.in(word, OpBitwiseOr, {n.in(word, OpUConvert, {n.x}), n.word_zero})});
      const bool is_signed = n.builder->old().definition(n.type)[1] != 0;
      const uint32_t other = n.builder->declare(OpTypeInt, 0, {n.bits, is_signed ? 0U : 1U});
      return n.op(OpBitcast, {n.in(other, OpBitwiseXor, {n.in(other, OpBitcast, {n.x}), n.zero})});
    },
});

// For a word below 2^31.
constexpr auto small_detours = std::to_array<Detour>({
    [](N n) { return n.op(OpUDiv, {n.x, n.one()}); },
    [](N n) { return n.op(OpUMod, {n.x, n.ones()}); },
    [](N n) { return n.op(OpSMod, {n.x, n.most()}); },
    [](N n) { return n.op(s_min, {n.x, n.most()}); },
    [](N n) { return n.op(s_max, {n.x, n.zero}); },
    [](N n) { return n.op(s_clamp, {n.x, n.zero, n.most()}); },
    [](N n) { return n.op(s_abs, {n.op(OpISub, {n.zero, n.x})}); },
    [](N n) { return n.op(OpBitFieldUExtract, {n.x, n.zero, n.builder->word(31)}); },
});

static_assert(integer_detours.size() + small_detours.size() == detour_count);

template <Extended Code>
uint32_t with_twin(N n) {
  return n.op(Code, {n.x, n.twin()});
}

template <Extended Code>
uint32_t between_twins(N n) {
  const uint32_t twin = n.twin();
  return n.op(Code, {n.x, twin, twin});
}

constexpr auto float_detours = std::to_array<Detour>({
    [](N n) { return n.op(OpFAdd, {n.x, n.zero}); },
    [](N n) { return n.twin(); },
    [](N n) { return n.op(OpFMul, {n.x, n.unit()}); },
    [](N n) { return n.op(OpFNegate, {n.op(OpFSub, {n.op(OpFNegate, {n.x}), n.zero})}); },
    [](N n) { return n.op(OpSelect, {n.test(OpFOrdLessThanEqual, {n.x, n.twin()}), n.x, n.zero}); },
    with_twin<f_min>,
    with_twin<f_max>,
    with_twin<n_min>,
    with_twin<n_max>,
    between_twins<f_clamp>,
    between_twins<n_clamp>,
    [](N n) { return n.op(fma, {n.x, n.unit(), n.zero}); },
    [](N n) { return n.op(f_mix, {n.x, n.zero, n.zero}); },
    [](N n) {
      const uint32_t sign = n.op(f_sign, {n.x});
      return n.op(OpFMul, {n.op(f_abs, {n.x}), sign});
    },
    [](N n) { return n.op(OpCompositeExtract, {n.pair(n.zero, n.x), 1}); },
    [](N n) { return n.op(OpVectorExtractDynamic, {n.pair(n.x, n.zero), n.word_zero}); },
    [](N n) {
      const uint32_t weights = n.pair(n.unit(), n.zero);
      return n.op(OpDot, {n.pair(n.x, n.x), weights});
    },
    // By way of its bits, or for a narrow float by way of a wide one.
    [](N n) {
      const uint32_t word = n.builder->word_type();
      if (n.bits == 32) return n.op(OpBitcast, {n.in(word, OpBitwiseOr, {n.in(word, OpBitcast, {n.x}), n.word_zero})});
      const uint32_t wide = n.builder->declare(OpTypeFloat, 0, {32});
      const uint32_t zero = n.in(wide, OpConvertUToF, {n.word_zero});
      return n.op(OpFConvert, {n.in(wide, OpFAdd, {n.in(wide, OpFConvert, {n.x}), zero})});
    },
});

}  // namespace

uint32_t detour(Builder& builder, uint32_t id, const Instruction& type, bool is_small, uint32_t turn) {
  const bool is_float = type.op == OpTypeFloat && type.operands.size() == 1;
  if ((!is_float && type.op != OpTypeInt) || type[0] > 32) return id;

  const uint32_t word_zero = builder.hidden_zero();
  const bool is_word = type.id == builder.word_type();
  const Op conversion = is_float ? OpConvertUToF : (type[0] == 32 ? OpBitcast : OpSConvert);
  const Number n{&builder, id,        type.id,
                 type[0],  word_zero, is_word ? word_zero : builder.value(conversion, type.id, {word_zero})};
  if (is_float) return float_detours.at(turn % float_detours.size())(n);
  turn %= is_small && is_word ? detour_count : uint32_t{integer_detours.size()};
  return (turn < integer_detours.size() ? integer_detours.at(turn)
                                        : small_detours.at(turn - integer_detours.size()))(n);
}

}  // namespace coopcheck::parsed
