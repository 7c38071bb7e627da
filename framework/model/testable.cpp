#include "framework/model/testable.hpp"

#include <bit>

#include "framework/model/cap.hpp"

namespace coopcheck {
namespace {

constexpr uint32_t largest_side = 256;
constexpr uint32_t most_invocations = 4096;

const Cap size_cap{"*",
                   "An entry has no side over {}, and a workgroup at most {} invocations.",
                   {largest_side, most_invocations},
                   "No device comes near either, and a case's buffers grow with both."};

struct Limit {
  const char* name;
  uint32_t value;
  uint32_t least;
  uint32_t most = 0;  // If given, the value must also be a power of two.
};

}  // namespace

std::string broken_limit(const Limits& limits) {
  using std::to_string;
  for (const auto& [name, value, least, most] :
       {Limit{"subgroupSize", limits.subgroup_size, 1, 128},
        Limit{"minSubgroupSize", limits.min_subgroup_size, 1, limits.subgroup_size},
        Limit{"maxSubgroupSize", limits.max_subgroup_size, limits.subgroup_size, 128},
        Limit{"maxComputeWorkgroupSubgroups", limits.max_compute_workgroup_subgroups, 1},
        Limit{"maxComputeWorkGroupInvocations", limits.max_compute_workgroup_invocations, 128},
        Limit{"maxComputeWorkGroupSize[0]", limits.max_compute_workgroup_size[0], 128},
        Limit{"maxComputeWorkGroupSize[1]", limits.max_compute_workgroup_size[1], 128},
        Limit{"maxComputeWorkGroupSize[2]", limits.max_compute_workgroup_size[2], 64},
        Limit{"maxComputeSharedMemorySize", limits.max_compute_shared_memory_size, 16384},
        Limit{"maxStorageBufferRange", limits.max_storage_buffer_range, 1U << 27U},
        Limit{"minStorageBufferOffsetAlignment", limits.min_storage_buffer_offset_alignment, 1, 256}}) {
    if (value >= least && (most == 0 || (value <= most && std::has_single_bit(value)))) continue;
    return std::string(name) + " is " + to_string(value) + ", but must be " +
           (most == 0 ? "at least " + to_string(least)
                      : "a power of two from " + to_string(least) + " to " + to_string(most));
  }
  return "";
}

Obstacle obstacle_to(const Entry& entry) {
  if (std::max({entry.m, entry.n, entry.k}) > largest_side) {
    return {"a side is over " + std::to_string(largest_side) + ", which coopcheck's policy takes for garbage"};
  }
  for (const MatrixType& type : {entry.a_type(), entry.b_type(), entry.c_type(), entry.result_type()}) {
    for (const uint32_t side : {type.rows, type.columns}) {
      const size_t bytes = size_t{side} * bytes_of(type.component);
      if (bytes == 0 || bytes >= 16 || std::has_single_bit(bytes)) continue;
      return {"its rows or columns must be aligned to " + std::to_string(bytes) +
              " bytes, which no program can ensure"};
    }
  }
  if (entry.saturating && is_float(entry.result)) return {"SPIR-V defines no saturating multiply of floats", false};
  return {};
}

Obstacle obstacle_to_flexible(const Entry& entry, const Limits& limits) {
  if (entry.scope == Scope::subgroup) return obstacle_to(entry);
  const uint32_t most = std::min({limits.workgroup_scope_max_workgroup_size, limits.max_compute_workgroup_invocations,
                                  limits.max_compute_workgroup_size[0]});
  if (!std::has_single_bit(entry.invocations) || entry.invocations > most) {
    return {"its workgroupInvocations must be a power of two, and the limits allow at most " + std::to_string(most)};
  }
  if (entry.invocations < limits.subgroup_size) return {"its workgroup is less than a default subgroup", false};
  return obstacle_to(entry);
}

Capabilities testable_part(Capabilities device) {
  Limits& limits = device.limits;
  const bool is_broken = !broken_limit(limits).empty();
  const auto is_left_out = [&](const Entry& entry) { return is_broken || !obstacle_to(entry).why.empty(); };
  std::erase_if(device.entries, is_left_out);
  std::erase_if(device.nv_entries, is_left_out);
  for (Properties2Query& query : device.properties2) std::erase_if(query.entries, is_left_out);
  std::erase_if(device.flexible_entries,
                [&](const Entry& entry) { return is_broken || !obstacle_to_flexible(entry, limits).why.empty(); });
  if (limits.workgroup_scope_max_workgroup_size < 2 * limits.subgroup_size) {
    device.features = device.features.without({Feature::nv2_workgroup_scope});
  }
  limits.max_compute_workgroup_invocations = std::min(limits.max_compute_workgroup_invocations, most_invocations);
  return device;
}

}  // namespace coopcheck
