#include "cases/conditions/lists.hpp"

#include <fmt/format.h>

#include <numeric>

#include "cases/support/family.hpp"
#include "cases/support/shapes.hpp"

namespace coopcheck {
namespace {

constexpr FeatureSet flexible{Feature::nv2_flexible_dimensions};

Subject needing(Subject subject, FeatureSet features) {
  subject.features.add(features);
  return subject;
}

// The least multiple of `from` that another type can have the shape of, and that type.
std::optional<std::pair<Subject, MatrixType>> in_common_shape(Subject from, MatrixType to, bool transposes,
                                                              const TypeSupport& support) {
  MatrixType& type = from.type;
  if (type.scope != to.scope || type.invocations != to.invocations) return std::nullopt;
  const MatrixType given = type;
  type.rows = std::lcm(type.rows, transposes ? to.columns : to.rows);
  type.columns = std::lcm(type.columns, transposes ? to.rows : to.columns);
  to.rows = transposes ? type.columns : type.rows;
  to.columns = transposes ? type.rows : type.columns;
  const auto from_needs = support.needs(type);
  const auto to_needs = support.needs(to);
  // Only a flexible multiply grows with its result.
  if (!from_needs || !to_needs || (type != given && from.features.empty())) return std::nullopt;
  if (from.product) {
    from.product->m = type.rows;
    from.product->n = type.columns;
  }
  return std::pair{needing(needing(from, *from_needs), *to_needs), to};
}

void add_changes(SiteLists& lists, const Capabilities& device, const Subject& from, const MatrixType& to,
                 const TypeSupport& support) {
  const bool keeps_type = from.type.component == to.component;
  if (from.type.use == to.use) {
    const auto pair = keeps_type ? std::nullopt : in_common_shape(from, to, false, support);
    if (pair) lists.add_conversions(pair->first, pair->second);
    return;
  }
  // A bitcast cannot change the use.
  const bool is_bitcast = !keeps_type && is_integer(to.component) && is_integer(from.type.component) &&
                          bytes_of(to.component) == bytes_of(from.type.component);
  if (from.type.use != Use::accumulator || is_bitcast || !device.has(Feature::nv2_conversions)) return;
  // A transpose has no opcode to say how an integer is converted.
  const bool may_transpose =
      to.use == Use::b && (keeps_type || (is_float(from.type.component) && is_float(to.component)));
  for (const bool transposes : {false, true}) {
    const auto pair = transposes && !may_transpose ? std::nullopt : in_common_shape(from, to, transposes, support);
    if (!pair) continue;
    const uint32_t conversion = keeps_type ? opcode::convert_use : conversion_opcode(from.type.component, to.component);
    lists.add_unary(
        fmt::format("{}_{}_{}_", transposes ? "transpose_to" : "to", name_of(to.component), name_of(to.use)),
        needing(pair->first, {Feature::nv2_conversions}), pair->second,
        {{Action::unary, {}, transposes ? opcode::transpose : conversion}});
  }
}

void add_instructions(SiteLists& lists, const Capabilities& device, const Subject& subject) {
  if (device.has(Feature::nv2_tensor_addressing))
    lists.add_transfers(needing(subject, {Feature::nv2_tensor_addressing}), Action::load_tensor, Action::store_tensor);
  const auto add = [&](const char* name, Action action, Feature feature) {
    if (device.has(feature)) lists.add_unary(name, needing(subject, {feature}), subject.type, {{action}});
  };
  add("per_element_", Action::per_element, Feature::nv2_per_element_operations);
  if (subject.type.use == Use::accumulator) add("reduce_", Action::reduce, Feature::nv2_reductions);
}

}  // namespace

void add_nv2(SiteLists& lists, const Capabilities& device) {
  const bool is_flexible = device.has(Feature::nv2_flexible_dimensions);
  const std::vector<Entry> granules = is_flexible ? distinct_flexible_entries(device) : std::vector<Entry>{};
  std::vector<Subject> subjects = subjects_of(distinct_entries(device));
  std::ranges::copy(subjects_of(granules, flexible), std::back_inserter(subjects));
  const TypeSupport support(device, is_flexible);
  for (const Subject& subject : subjects) {
    lists.add_own(subject);
    add_instructions(lists, device, subject);
    for (const Subject& other : subjects) add_changes(lists, device, subject, other.type, support);
  }
  for (const Entry& entry : granules) lists.add_multiplies(entry, flexible);
}

}  // namespace coopcheck
