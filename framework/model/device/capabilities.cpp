#include "framework/model/device/capabilities.hpp"

#include <tuple>

namespace coopcheck {
namespace {

// The commonest types come first, and the largest shapes of each. Case names depend on this, so it never changes.
auto rank_of(const Entry& entry) {
  const int rarity = entry.a == Component::f16 ? 0 : (is_integer(entry.a) ? 1 : 2);
  return std::tuple(entry.invocations, rarity, bytes_of(entry.result), ~entry.m, ~entry.n, ~entry.k,
                    is_signed_integer(entry.a), entry);
}

std::vector<Entry> sorted_and_distinct(std::vector<Entry> entries) {
  std::ranges::sort(entries, {}, rank_of);
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
  return entries;
}

}  // namespace

std::string_view Identity::nature() const {
  if (simulated()) return "simulated";
  return device_type == DeviceType::cpu ? "software" : "hardware";
}

bool Capabilities::has_extension(std::string_view name) const {
  return std::find(extensions.begin(), extensions.end(), name) != extensions.end();
}

bool Capabilities::can_require_subgroup_size() const {
  constexpr uint32_t compute_stage = 0x20;
  return has(Feature::subgroup_size_control) && (limits.required_subgroup_size_stages & compute_stage) != 0;
}

std::vector<Entry> distinct_entries(const Capabilities& device) {
  std::vector<Entry> entries = device.entries;
  for (Entry& entry : entries) {
    if (entry.scope == Scope::workgroup) entry.invocations = 2 * device.limits.subgroup_size;
  }
  return sorted_and_distinct(std::move(entries));
}

std::vector<Entry> distinct_flexible_entries(const Capabilities& device) {
  return sorted_and_distinct(device.flexible_entries);
}

std::vector<MatrixType> matrix_types(const std::vector<Entry>& entries) {
  std::vector<MatrixType> types;
  for (const Entry& entry : entries) {
    for (const MatrixType& type : {entry.a_type(), entry.b_type(), entry.c_type(), entry.result_type()}) {
      add_distinct(types, type);
    }
  }
  return types;
}

}  // namespace coopcheck
