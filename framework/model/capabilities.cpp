#include "framework/model/capabilities.hpp"

namespace coopcheck {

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
  std::vector<Entry> entries;
  for (Entry entry : device.entries) {
    if (entry.scope == Scope::workgroup) entry.invocations = 2 * device.limits.subgroup_size;
    add_distinct(entries, entry);
  }
  return entries;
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
