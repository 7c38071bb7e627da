#pragma once

#include <atomic>

#include "framework/protocol/messages.hpp"

// Waiting, where a machine would not stand the runner's own pace. The counts are the whole process's, since its runners
// share that machine.
namespace coopcheck {

// Held from the start of an agent's command until the agent greets. By default sshd drops connections once ten are
// waiting to log in, so only a few are given out at once.
class StartTurn {
 public:
  StartTurn();
  StartTurn(const StartTurn&) = delete;
  StartTurn& operator=(const StartTurn&) = delete;
  ~StartTurn();
};

// Held while an agent has work. An agent ends at its first reset of the GPU, so this waits until every agent that has
// work could cause one without passing the limit. `agent` is any address that stands for it.
class WorkTurn {
 public:
  WorkTurn(protocol::ResetLimit limit, const void* agent, const std::atomic<bool>& stopping);
  WorkTurn(const WorkTurn&) = delete;
  WorkTurn& operator=(const WorkTurn&) = delete;
  ~WorkTurn();

  // Call it before the turn of the agent that was lost ends.
  static void count_reset();

 private:
  const void* agent_;
};

}  // namespace coopcheck
