#include "cases/support/qcom.hpp"

#include <algorithm>

namespace coopcheck {
namespace {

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
         is_one_of(type.columns, {subgroup_size, subgroup_size / 2, subgroup_size / 4});
}

bool can_extract(const MatrixType& type, Component element, uint32_t subgroup_size) {
  if (!can_construct(type, subgroup_size)) return false;
  if (type.use != Use::accumulator) return true;
  // SPIR-V gives no length for a packed line of s32.
  if (type.component == Component::s32 && element != type.component) return false;
  return is_one_of<size_t>(line_bytes(type, Layout::row_major) / bytes_of(element), {8, 16, 32, 64});
}

}  // namespace coopcheck
