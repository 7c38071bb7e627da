#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "framework/agent/executor.hpp"

// What each request does.
namespace coopcheck {

// What all threads share.
class Driver {
 public:
  protocol::Devices open(const protocol::Open& request);
  protocol::Description choose(uint32_t device);
  [[nodiscard]] DeviceHandle chosen();
  // One for each set of features and each queue family.
  const LogicalDevice& logical(const protocol::CreatePipeline& request);
  void close();

 private:
  struct Slot {
    std::mutex mutex;
    std::unique_ptr<LogicalDevice> device;
  };

  std::mutex mutex_;
  std::optional<Instance> instance_;
  std::optional<DeviceHandle> chosen_;
  std::map<std::tuple<FeatureSet, bool, uint32_t>, Slot> logical_;
};

// What one thread holds. Each call throws RequestFailed.
class ThreadWork {
 public:
  using Enter = std::function<void(protocol::Stage)>;
  ThreadWork(Driver& driver, Enter enter) : driver_(&driver), enter_(std::move(enter)) {}

  using Content = decltype(protocol::Answer::content);
  Content operator()(const protocol::Open& request);
  Content operator()(const protocol::Describe& request);
  Content operator()(const EntryQuery& request);
  Content operator()(const protocol::CreatePipeline& request);
  Content operator()(const protocol::RunDispatch& request);
  Content operator()(const protocol::DestroyPipeline& request);
  Content operator()(const protocol::Quit& request);

 private:
  Driver* driver_;
  Enter enter_;
  std::map<const LogicalDevice*, Executor> executors_;
  std::optional<ComputePipeline> pipeline_;
  bool was_slow_ = false;  // To create.
};

}  // namespace coopcheck
