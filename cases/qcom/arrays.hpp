#pragma once

#include "cases/support/family.hpp"

// What the families of this group share. A buffer of arrays is a matrix with one row for each invocation.
namespace coopcheck {

inline constexpr FeatureSet qcom_features{Feature::cooperative_matrix, Feature::qcom_conversion};

// The elements of the arrays that can be bitcast, or cut into sub-arrays.
inline constexpr std::array array_elements{Component::f16, Component::f32, Component::s32, Component::u32};

// How a shader gives its array lengths and matrix dimensions.
enum class Spelling : uint8_t { literal, specialized, expression };
inline constexpr std::array spellings{Spelling::literal, Spelling::specialized, Spelling::expression};
std::string_view name_of(Spelling spelling);

// Size i is what DECLARE_SIZE(NAME, i) declares; see shaders/qcom/sizes.glsl.
void define_sizes(Pipeline& pipeline, Spelling spelling, const std::vector<uint32_t>& sizes);

// No specification says in which order narrow values lie in a 32-bit word.
enum class Packing : uint8_t {
  any_order,    // The values in a word are equal, so that their order cannot show.
  lowest_first  // They differ. The first is in the lowest bits, as in memory.
};

// Distinct values, as far as `packing` allows. Two normal f16 values always make a normal f32.
Matrix array_values(Component type, uint32_t arrays, uint32_t length, Packing packing, Random& random);

Buffer array_input(const Matrix& arrays);
// Only the rows for which `is_written` holds may change.
Buffer array_output(const Matrix& arrays, const std::function<bool(uint32_t row)>& is_written);

// The instructions that involve no matrix may run in divergent control flow: here, in every `period`th invocation.
struct Flow {
  std::string_view name;
  uint32_t period = 1;

  [[nodiscard]] bool operator()(uint32_t invocation) const { return invocation % period == 0; }
};
inline constexpr std::array flows{Flow{"uniform", 1}, Flow{"divergent", 3}};

}  // namespace coopcheck
