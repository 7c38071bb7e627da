#include "cases/support/qcom.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "framework/model/cap.hpp"

namespace coopcheck {
namespace {

constexpr std::string_view line_families = "qcom.to_*|qcom.round_trip|qcom.packing_order|kernel.qcom_*";
constexpr std::string_view specifications_differ = "The SPIR-V and GLSL specifications differ about the others.";

constexpr std::array width_divisors{1U, 2U, 4U};
const Cap width_cap{line_families,
                    "An accumulator's width is the subgroup size divided by {}, {} or {}.",
                    {width_divisors[0], width_divisors[1], width_divisors[2]},
                    specifications_differ};

constexpr size_t shortest_array = 8;
constexpr size_t longest_array = 64;
const Cap length_cap{line_families,
                     "An accumulator is extracted into arrays whose length is a power of two from {} to {}, and "
                     "one of s32 never into uint.",
                     {shortest_array, longest_array},
                     specifications_differ};

const Cap subgroup_cap{"qcom.*|kernel.qcom_*",
                       "They run only at the default subgroup size.",
                       {},
                       "Which matrices can be converted depends on that size, and the cases are chosen for one."};

template <class T>
bool is_one_of(T value, std::initializer_list<T> values) {
  return std::ranges::find(values, value) != values.end();
}

}  // namespace

bool can_construct(const MatrixType& type, uint32_t subgroup_size) {
  using enum Component;
  const Layout layout = array_layout(type);
  if (type.scope != Scope::subgroup || line_count(type, layout) > subgroup_size) return false;
  if (type.use != Use::accumulator) {
    return is_one_of(type.component, {f32, f16, s8, u8}) && line_bytes(type, layout) == 32;
  }
  return is_one_of(type.component, {f32, f16, s32, u32}) && line_bytes(type, layout) % 4 == 0 &&
         std::ranges::any_of(width_divisors, [&](uint32_t divisor) { return type.columns == subgroup_size / divisor; });
}

bool can_extract(const MatrixType& type, Component element, uint32_t subgroup_size) {
  if (!can_construct(type, subgroup_size)) return false;
  if (type.use != Use::accumulator) return true;
  // SPIR-V gives no length for a packed line of s32.
  if (type.component == Component::s32 && element != type.component) return false;
  const size_t length = line_bytes(type, Layout::row_major) / bytes_of(element);
  return std::has_single_bit(length) && length >= shortest_array && length <= longest_array;
}

}  // namespace coopcheck
