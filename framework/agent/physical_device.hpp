#pragma once

#include "framework/agent/api.hpp"
#include "framework/model/device/capabilities.hpp"

namespace coopcheck {

class PhysicalDevice {
 public:
  PhysicalDevice(VkInstance instance, VkPhysicalDevice device) : instance_(instance), device_(device) {}

  [[nodiscard]] VkPhysicalDevice handle() const { return device_; }
  [[nodiscard]] Identity identity() const;
  [[nodiscard]] Capabilities capabilities() const;

  // The three cooperative-matrix queries. Each gives VK_ERROR_EXTENSION_NOT_PRESENT if the loader has no such command.
  VkResult list(uint32_t* count, VkCooperativeMatrixPropertiesKHR* entries) const;
  VkResult list(uint32_t* count, VkCooperativeMatrixFlexibleDimensionsPropertiesNV* entries) const;
  VkResult list(const Properties2Query& question, uint32_t* count, VkCooperativeMatrixProperties2EXT* entries) const;

 private:
  VkInstance instance_;
  VkPhysicalDevice device_;
};

// The sType of each query's entries.
template <class Properties>
inline constexpr VkStructureType entry_type = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR;
template <>
inline constexpr VkStructureType entry_type<VkCooperativeMatrixFlexibleDimensionsPropertiesNV> =
    VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_FLEXIBLE_DIMENSIONS_PROPERTIES_NV;
template <>
inline constexpr VkStructureType entry_type<VkCooperativeMatrixProperties2EXT> =
    VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_2_EXT;

// The whole answer of `list(count, entries)`, or nothing if it fails: the `query` group reports that.
template <class Properties, class List>
std::vector<Properties> listed(List list) {
  constexpr uint32_t absurd = 1U << 20U;
  uint32_t count = 0;
  if (list(&count, static_cast<Properties*>(nullptr)) != VK_SUCCESS || count > absurd) return {};
  // The spare entries keep a driver that writes too many from corrupting the heap.
  std::vector<Properties> entries((2 * size_t{count}) + 1, Properties{entry_type<Properties>});
  const uint32_t capacity = count;
  if (list(&count, entries.data()) < VK_SUCCESS) return {};
  entries.resize(std::min(count, capacity));
  return entries;
}

template <class Properties>
std::vector<Properties> listed_by(const PhysicalDevice& device) {
  return listed<Properties>([&](uint32_t* count, Properties* entries) { return device.list(count, entries); });
}

}  // namespace coopcheck
