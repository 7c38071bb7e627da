#include "framework/runner/open_device.hpp"

#include "framework/agent/instance.hpp"
#include "framework/agent/logical_device.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {

OpenDevice::OpenDevice(Target target, bool validate) : target_(std::move(target)), validate_(validate) {}

OpenDevice::~OpenDevice() = default;

const PhysicalDevice& OpenDevice::physical() {
  const std::scoped_lock lock(mutex_);
  if (physical_) return *physical_;
  instance_ = open_drivers(target_.source, validate_);
  const std::vector<VkPhysicalDevice> devices = instance_->physical_devices();
  if (target_.index < devices.size()) {
    const PhysicalDevice device(instance_->handle(), devices[target_.index]);
    if (device.identity() == target_.capabilities.identity) physical_ = std::make_unique<PhysicalDevice>(device);
  }
  if (!physical_) throw UsageError(target_.capabilities.identity.device_name + " has gone since it was listed");
  return *physical_;
}

const LogicalDevice& OpenDevice::logical(FeatureSet features) {
  const PhysicalDevice& device = physical();
  std::unique_lock all(mutex_);
  Slot& slot = logical_[features];
  all.unlock();
  // Creating a device is slow, and must not hold up the threads that use another.
  const std::scoped_lock one(slot.mutex);
  if (!slot.device) slot.device = std::make_unique<LogicalDevice>(device, features);
  return *slot.device;
}

}  // namespace coopcheck
