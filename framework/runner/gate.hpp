#pragma once

#include <condition_variable>
#include <mutex>

namespace coopcheck {

// How much of the device a batch has to itself.
enum class Isolation : uint8_t { none, own_agent, own_device };

// Admits batches to the device. One that wants all of it goes before any others that come later.
class Gate {
 public:
  class Pass {
   public:
    Pass(Gate& gate, Isolation isolation) : gate_(&gate), isolation_(isolation) {
      // Each agent of its own costs a driver's whole memory.
      constexpr size_t most_own_agents = 4;
      std::unique_lock lock(gate.mutex_);
      if (isolation == Isolation::own_device) ++gate.claims_;
      gate.changed_.wait(lock, [&] {
        if (isolation == Isolation::own_device) return gate.inside_ == 0;
        return gate.claims_ == 0 && (isolation == Isolation::none || gate.own_agents_ < most_own_agents);
      });
      ++gate.inside_;
      if (isolation == Isolation::own_agent) ++gate.own_agents_;
    }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass() {
      const std::scoped_lock lock(gate_->mutex_);
      --gate_->inside_;
      if (isolation_ == Isolation::own_agent) --gate_->own_agents_;
      if (isolation_ == Isolation::own_device) --gate_->claims_;
      gate_->changed_.notify_all();
    }

   private:
    Gate* gate_;
    Isolation isolation_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t inside_ = 0;
  size_t own_agents_ = 0;
  size_t claims_ = 0;  // On the whole device, waiting or inside.
};

}  // namespace coopcheck
