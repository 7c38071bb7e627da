#include "framework/runner/pace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>

#include "framework/os/clock.hpp"

namespace coopcheck {
namespace {

// This leaves room for other users of the same sshd.
constexpr size_t most_starting = 5;

struct Pace {
  std::mutex mutex;
  std::condition_variable changed;
  size_t starting = 0;
  std::map<const void*, size_t> turns_by_agent;
  std::vector<Clock::time_point> resets;
  size_t resets_at_last_pause = 0;
};

Pace& pace() {
  static Pace all;
  return all;
}

}  // namespace

StartTurn::StartTurn() {
  std::unique_lock lock(pace().mutex);
  pace().changed.wait(lock, [] { return pace().starting < most_starting; });
  ++pace().starting;
}

StartTurn::~StartTurn() {
  const std::scoped_lock lock(pace().mutex);
  --pace().starting;
  pace().changed.notify_all();
}

WorkTurn::WorkTurn(protocol::ResetLimit limit, const void* agent, const std::atomic<bool>& stopping) : agent_(agent) {
  Pace& all = pace();
  std::unique_lock lock(all.mutex);
  while (limit.count > 0 && !stopping) {
    const auto recent = static_cast<size_t>(
        std::ranges::count_if(all.resets, [&](Clock::time_point time) { return seconds_since(time) < limit.seconds; }));
    const size_t others = all.turns_by_agent.size() - all.turns_by_agent.count(agent);
    if (recent + others < limit.count) break;
    if (recent >= limit.count && std::exchange(all.resets_at_last_pause, all.resets.size()) != all.resets.size()) {
      fmt::print(stderr, "coopcheck: pausing, since the machine survives no more than {} resets of its GPU in {} s\n",
                 limit.count, limit.seconds);
    }
    all.changed.wait_for(lock, std::chrono::milliseconds(50));
  }
  ++all.turns_by_agent[agent];
}

WorkTurn::~WorkTurn() {
  const std::scoped_lock lock(pace().mutex);
  if (--pace().turns_by_agent[agent_] > 0) return;
  pace().turns_by_agent.erase(agent_);
  pace().changed.notify_all();
}

void WorkTurn::count_reset() {
  const std::scoped_lock lock(pace().mutex);
  pace().resets.push_back(Clock::now());
}

}  // namespace coopcheck
