#pragma once

#include <set>
#include <utility>

#include "framework/agent/api.hpp"
#include "framework/model/device/feature_structures.hpp"

namespace coopcheck {

// A pNext chain of Vulkan's feature structures, for asking a device and for creating one.
class FeatureChain {
 public:
  // Links the structures that hold any of `features`, with every member false.
  explicit FeatureChain(FeatureSet features) {
    std::set<void*> linked{head()};
    for (const Feature feature : features.list()) {
      const FeatureStructures::Slot slot = structures_.locate(feature);
      if (linked.insert(slot.structure).second) *slot.next = std::exchange(head()->pNext, slot.structure);
    }
  }
  FeatureChain(const FeatureChain&) = delete;
  FeatureChain& operator=(const FeatureChain&) = delete;
  ~FeatureChain() = default;

  VkPhysicalDeviceFeatures2* head() { return &structures_.core; }
  VkBool32& operator[](Feature feature) { return structures_[feature]; }

 private:
  FeatureStructures structures_;
};

}  // namespace coopcheck
