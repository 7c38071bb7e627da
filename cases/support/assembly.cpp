#include "cases/support/assembly.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cases/support/buffers.hpp"
#include "cases/support/pipelines.hpp"

namespace coopcheck {
namespace {

// SPIR-V forbids declaring a type twice, so each line is kept once, and ids are named for what they hold.
struct Declarations {
  std::vector<std::string> capabilities;
  std::vector<std::string> extensions;
  std::vector<std::string> types{"%u32 = OpTypeInt 32 0"};

  void capability(std::string_view name) { add_distinct(capabilities, fmt::format("OpCapability {}", name)); }
  void extension(std::string_view name) { add_distinct(extensions, fmt::format("OpExtension \"{}\"", name)); }

  std::string constant(size_t value) {
    add_distinct(types, fmt::format("%n{0} = OpConstant %u32 {0}", value));
    return fmt::format("%n{}", value);
  }

  std::string scalar(Component type) {
    add_distinct(types, fmt::format("%{} = {}", name_of(type), scalar_instruction(type)));
    return fmt::format("%{}", name_of(type));
  }

  std::string scalar_instruction(Component type) {
    const uint32_t bits = bits_of(type);
    if (type == Component::bf16) {
      capability("BFloat16TypeKHR");
      capability("BFloat16CooperativeMatrixKHR");
      extension("SPV_KHR_bfloat16");
      return "OpTypeFloat 16 BFloat16KHR";
    }
    if (is_float8(type)) {
      capability("Float8EXT");
      capability("Float8CooperativeMatrixEXT");
      extension("SPV_EXT_float8");
      return type == Component::e4m3 ? "OpTypeFloat 8 Float8E4M3EXT" : "OpTypeFloat 8 Float8E5M2EXT";
    }
    if (bits != 32) capability(fmt::format("{}{}", is_float(type) ? "Float" : "Int", bits));
    if (is_float(type)) return fmt::format("OpTypeFloat {}", bits);
    return fmt::format("OpTypeInt {} {}", bits, is_signed_integer(type) ? 1 : 0);
  }

  std::string matrix(const MatrixType& type) {
    std::vector<std::string> operands{scalar(type.component)};
    for (const uint32_t value : {uint32_t{static_cast<uint8_t>(type.scope)}, type.rows, type.columns,
                                 uint32_t{static_cast<uint8_t>(type.use)}}) {
      operands.push_back(constant(value));
    }
    add_distinct(types, fmt::format("%{} = OpTypeCooperativeMatrixKHR {}", name_of(type), fmt::join(operands, " ")));
    return "%" + name_of(type);
  }
};

std::string lines(const std::vector<std::string>& each) { return fmt::format("{}\n", fmt::join(each, "\n")); }

}  // namespace

Pipeline assembly_pipeline(const Capabilities& device, std::string shader,
                           const std::vector<std::pair<std::string, MatrixType>>& matrices,
                           const std::vector<Component>& scalars) {
  Pipeline pipeline = matrix_pipeline(device, std::move(shader), matrices.front().second);
  Declarations declared;
  for (uint32_t value = 0; value <= 4; ++value) declared.constant(value);
  for (const auto& [prefix, type] : matrices) {
    pipeline.define(prefix + "_T", declared.scalar(type.component))
        .define(prefix + "_MATRIX", declared.matrix(type))
        .define(prefix + "_STRIDE", declared.constant(plain_placement(type).stride / 4))
        .define(prefix + "_WORDS", declared.constant(plain_placement(type, 1).offset / 4))
        .require(matrix_features(type.component));
  }
  for (const Component type : scalars) {
    declared.scalar(type);
    pipeline.require(scalar_features(type));
  }
  for (const char* more : {"MORE_CAPABILITIES", "MORE_GLOBALS", "MORE_DECORATIONS"}) pipeline.define(more);
  return pipeline.define("CAPABILITIES", lines(declared.capabilities))
      .define("EXTENSIONS", lines(declared.extensions))
      .define("TYPES", lines(declared.types));
}

Prepare with_four_buffers(Prepare prepare) {
  return [prepare = std::move(prepare)](Random& random) {
    Dispatch dispatch = prepare(random);
    dispatch.buffers.resize(4, canvas("unused", 16));
    return dispatch;
  };
}

std::string conversion_from_word(Component to) {
  if (to == Component::u32) return "OpCopyObject %u32";
  if (to == Component::s32) return "OpBitcast %s32";
  return fmt::format("Op{}Convert %{}", is_signed_integer(to) ? 'S' : 'U', name_of(to));
}

std::string mul_add_operands(const Entry& entry) {
  constexpr std::array names{"MatrixASignedComponentsKHR", "MatrixBSignedComponentsKHR", "MatrixCSignedComponentsKHR",
                             "MatrixResultSignedComponentsKHR", "SaturatingAccumulationKHR"};
  std::vector<std::string_view> set;
  for (size_t bit = 0; bit < names.size(); ++bit) {
    if (((mul_add_flags(entry) >> bit) & 1U) != 0) set.emplace_back(names[bit]);
  }
  return fmt::format("{}", fmt::join(set, "|"));
}

}  // namespace coopcheck
