#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "framework/runner/targets.hpp"

namespace coopcheck {

class LogicalDevice;
class PhysicalDevice;

// A target with its driver loaded into this process. Threads share it. It loads nothing until it is used, so that a
// driver that crashes as it starts does so within a case.
class OpenDevice {
 public:
  OpenDevice(Target target, bool validate);
  OpenDevice(const OpenDevice&) = delete;
  OpenDevice& operator=(const OpenDevice&) = delete;
  ~OpenDevice();

  [[nodiscard]] const Target& target() const { return target_; }
  // Throws UsageError if the device is no longer the one that was listed.
  const PhysicalDevice& physical();
  // One for each set of features.
  const LogicalDevice& logical(FeatureSet features);

 private:
  struct Slot {
    std::mutex mutex;
    std::unique_ptr<LogicalDevice> device;
  };

  Target target_;
  bool validate_;
  std::mutex mutex_;
  std::shared_ptr<Instance> instance_;
  std::unique_ptr<PhysicalDevice> physical_;
  std::map<FeatureSet, Slot> logical_;
};

}  // namespace coopcheck
