#include "framework/shader/stand_ins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glslang/SPIRV/spirv.hpp11>
#include <set>

#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"

namespace coopcheck {
namespace {

using Instruction = std::vector<uint32_t>;  // The first word is the bare opcode.
using spv::Op;

std::set<std::string_view> words_of(std::string_view text) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  std::set<std::string_view> words;
  for (size_t start = text.find_first_of(letters); start != std::string_view::npos;) {
    const size_t end = text.find_first_not_of(letters, start);
    words.insert(text.substr(start, end - start));
    start = text.find_first_of(letters, end);
  }
  return words;
}

// GLSL's names for the scalars and vectors of one kind and width.
std::vector<std::string> type_names(bool floats, uint32_t bits) {
  std::vector<std::string> names;
  for (const std::string_view scalar : floats ? std::vector{"float"} : std::vector{"int", "uint"}) {
    names.push_back(fmt::format("{}{}_t", scalar, bits));
    for (const int lanes : {2, 3, 4}) names.push_back(fmt::format("{}{}vec{}", scalar[0], bits, lanes));
  }
  return names;
}

std::optional<uint32_t> unused_width(const std::set<std::string_view>& words, bool floats) {
  const auto uses = [&](uint32_t bits) {
    return (floats && bits == 32 && words.contains("float")) ||
           std::ranges::any_of(type_names(floats, bits), [&](const std::string& name) { return words.contains(name); });
  };
  if (!uses(64)) return 0;
  for (const uint32_t bits : {16U, floats ? 32U : 8U}) {
    if (!uses(bits)) return bits;
  }
  return std::nullopt;
}

bool declares_bfloat(const Instruction& words) {
  constexpr std::string_view extension("SPV_KHR_bfloat16\0\0\0\0", 20);
  if (static_cast<Op>(words[0]) == Op::OpExtension)
    return std::ranges::equal(std::as_bytes(std::span(words).subspan(1)), std::as_bytes(std::span(extension)));
  const auto capability = static_cast<spv::Capability>(words.back());
  return static_cast<Op>(words[0]) == Op::OpCapability && (capability == spv::Capability::BFloat16TypeKHR ||
                                                           capability == spv::Capability::BFloat16CooperativeMatrixKHR);
}

class Widener {
 public:
  explicit Widener(StandIns stand_ins) : stand_ins_(stand_ins) {}

  void widen_type_or_constant(Instruction& words) {
    const auto opcode = static_cast<Op>(words[0]);
    const bool is_float =
        opcode == Op::OpTypeFloat && words.size() == (stand_ins_.bfloat ? 4 : 3) && words[2] == stand_ins_.float_bits;
    if (is_float || (opcode == Op::OpTypeInt && words[2] == stand_ins_.integer_bits)) {
      // Integer constants are read as signed, so that an unsigned -2 is still -2.
      const Component narrow_float = stand_ins_.bfloat ? Component::bf16
                                     : words[2] == 16  ? Component::f16
                                                       : Component::f32;
      narrow_[words[1]] = is_float ? narrow_float : integer_component(words[2] / 8, true);
      growth_[words[1]] = 64 / words[2];
      words[2] = 64;
      if (is_float) words.resize(3);
    }
    const bool is_sequence =
        opcode == Op::OpTypeVector || opcode == Op::OpTypeArray || opcode == Op::OpTypeRuntimeArray;
    if (is_sequence && growth_.contains(words[2])) growth_[words[1]] = growth_[words[2]];
    if (opcode == Op::OpConstant && narrow_.contains(words[1])) {
      const Component narrow = narrow_[words[1]];
      const double value = decode(narrow, words[3] & bit_mask(narrow));
      const uint64_t bits = encode(coopcheck::is_float(narrow) ? Component::f64 : Component::s64, value);
      words[3] = static_cast<uint32_t>(bits);
      words.push_back(static_cast<uint32_t>(bits >> 32U));
    }
  }

  // Decorations come before the types that they decorate, so this is a second pass.
  void widen_stride(Instruction& words) const {
    if (static_cast<Op>(words[0]) != Op::OpDecorate || !growth_.contains(words[1])) return;
    if (static_cast<spv::Decoration>(words[2]) == spv::Decoration::ArrayStride) words[3] *= growth_.at(words[1]);
  }

 private:
  StandIns stand_ins_;
  std::map<uint32_t, Component> narrow_;
  std::map<uint32_t, uint32_t> growth_;
};

Instruction declare(spv::Capability capability) {
  return {static_cast<uint32_t>(Op::OpCapability), static_cast<uint32_t>(capability)};
}

}  // namespace

bool names_64_bit_types(const std::map<std::string, std::string>& defines) {
  return std::ranges::any_of(defines, [](const auto& define) {
    const auto has = [&](const char* text) { return define.second.find(text) != std::string::npos; };
    // A macro with statements in it may use the real types.
    return (has("64_t") || has("64vec")) && !has(";");
  });
}

StandIns choose_stand_ins(std::string_view source) {
  const std::set<std::string_view> words = words_of(source);
  const std::optional<uint32_t> float_bits = unused_width(words, true);
  const std::optional<uint32_t> integer_bits = unused_width(words, false);
  if (!integer_bits || (!float_bits && words.contains("bfloat16_t")))
    throw SuiteError("the shader leaves no type free to stand in for its 64-bit matrices");
  return {float_bits.value_or(16), *integer_bits, !float_bits};
}

void define_stand_ins(StandIns stand_ins, std::map<std::string, std::string>& defines) {
  for (const bool floats : {true, false}) {
    const uint32_t bits = floats ? stand_ins.float_bits : stand_ins.integer_bits;
    const std::vector<std::string> wide = type_names(floats, 64);
    const std::vector<std::string> narrow = type_names(floats, bits);
    for (size_t i = 0; bits != 0 && i < wide.size(); ++i)
      defines[wide[i]] = (floats && stand_ins.bfloat ? "b" : "") + narrow[i];
  }
}

Spirv widened(const Spirv& module, StandIns stand_ins) {
  std::vector<Instruction> instructions;
  if (stand_ins.float_bits != 0) instructions.push_back(declare(spv::Capability::Float64));
  if (stand_ins.integer_bits != 0) instructions.push_back(declare(spv::Capability::Int64));
  Widener widener(stand_ins);
  for_each_instruction(module, [&](uint32_t opcode, std::span<const uint32_t> operands) {
    Instruction words{opcode};
    words.insert(words.end(), operands.begin(), operands.end());
    widener.widen_type_or_constant(words);
    if (!stand_ins.bfloat || !declares_bfloat(words)) instructions.push_back(std::move(words));
  });
  Spirv result(module.begin(), module.begin() + spirv_header_words);
  for (Instruction& words : instructions) {
    widener.widen_stride(words);
    words[0] |= static_cast<uint32_t>(words.size()) << 16U;
    result.insert(result.end(), words.begin(), words.end());
  }
  return result;
}

}  // namespace coopcheck
