#pragma once

// Include Vulkan's header first.

#include "framework/model/device/feature.hpp"
#include "framework/model/device/vulkan_additions.hpp"

namespace coopcheck {

// One of each feature structure, unlinked, with every member false.
struct FeatureStructures {
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
#define COOPCHECK_ROW(name, Type, stype, ...) Type name{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##stype};
  COOPCHECK_FEATURE_STRUCTURES(COOPCHECK_ROW)
#undef COOPCHECK_ROW

  struct Slot {
    void** next;  // The pNext of the structure that holds the feature.
    void* structure;
    VkBool32* member;
  };
  Slot locate(Feature feature) {
#define COOPCHECK_ROW(name, structure, member, ...) Slot{&(structure).pNext, &(structure), &members(structure).member},
    return std::array{COOPCHECK_FEATURES(COOPCHECK_ROW)}.at(static_cast<size_t>(feature));
#undef COOPCHECK_ROW
  }
  VkBool32& operator[](Feature feature) { return *locate(feature).member; }

 private:
  static VkPhysicalDeviceFeatures& members(VkPhysicalDeviceFeatures2& head) { return head.features; }
  template <class Structure>
  static Structure& members(Structure& structure) {
    return structure;
  }
};

}  // namespace coopcheck
