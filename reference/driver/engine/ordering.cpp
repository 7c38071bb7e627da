#include "reference/driver/engine/ordering.hpp"

#include <algorithm>

namespace coopcheck::driver {

Ordering::Ordering(uint32_t subgroups) { states_.fill(std::vector<State>(subgroups)); }

void Ordering::start_workgroup() {
  starts_.push_back(++now_);
  behind_all_.fill(now_);
  for (std::vector<State>& states : states_) std::ranges::fill(states, State{});
}

void Ordering::fence(uint32_t subgroup, Semantics semantics) {
  ++now_;
  for (size_t memory = 0; memory < states_.size(); ++memory) {
    if (!semantics.orders[memory]) continue;
    State& state = states_[memory][subgroup];
    if (semantics.acquires) state.acquired = joined(state.acquired, state.seen);
    for (const Reach reach : {Reach::subgroup, Reach::workgroup, Reach::device}) {
      if (semantics.releases && reach <= semantics.reach)
        state.released[static_cast<size_t>(reach) - static_cast<size_t>(Reach::subgroup)] = now_;
    }
  }
}

void Ordering::subgroup_barrier(uint32_t subgroup) {
  for (std::vector<State>& states : states_) states[subgroup].for_subgroup = states[subgroup].released[0];
}

void Ordering::workgroup_barrier() {
  ++now_;
  for (size_t memory = 0; memory < states_.size(); ++memory) {
    uint32_t acquired = 0;
    uint32_t behind = now_;
    uint32_t latest = 0;
    bool all_released = true;
    for (State& state : states_[memory]) {
      if (state.released[1] > state.for_workgroup) acquired = joined(acquired, state.acquired);
      all_released = all_released && state.released[1] > state.for_workgroup;
      latest = std::max(latest, state.released[1]);
      state.for_subgroup = state.released[0];
      state.for_workgroup = state.released[1];
      behind = std::min(behind, state.for_workgroup);
    }
    if (all_released) behind_several_[memory] = latest;
    behind_all_[memory] = std::max(behind_all_[memory], behind);
    for (State& state : states_[memory]) state.acquired = joined(state.acquired, acquired);
  }
}

uint32_t Ordering::joined(uint32_t one, uint32_t other) {
  if (one == 0 || one == other) return other;
  if (other == 0 || releases_[one].earlier[1] == other) return one;
  releases_.push_back({{one, other}});
  return static_cast<uint32_t>(releases_.size() - 1);
}

uint32_t Ordering::release_of(size_t memory, uint32_t subgroup) {
  State& state = states_[memory][subgroup];
  if (state.released[0] == 0 || state.own.first == now_) return state.own.second;
  Release release{{state.acquired, 0}, starts_.size() - 1, {}, state.released[2] != 0};
  for (const State& each : states_[memory]) release.times.push_back(each.for_workgroup);
  release.times[subgroup] = state.released[0];
  releases_.push_back(std::move(release));
  state.own = {now_, static_cast<uint32_t>(releases_.size() - 1)};
  return state.own.second;
}

void Ordering::atomic_read(const void* at, uint32_t subgroup, Semantics semantics) {
  const auto found = atomics_.find(at);
  if (found == atomics_.end()) return;
  for (size_t memory = 0; memory < states_.size(); ++memory) {
    State& state = states_[memory][subgroup];
    state.seen = joined(state.seen, found->second[memory]);
    if (semantics.acquires && semantics.orders[memory]) state.acquired = joined(state.acquired, found->second[memory]);
  }
}

void Ordering::atomic_write(const void* at, uint32_t subgroup, Semantics semantics, bool also_reads) {
  semantics.acquires = false;
  if (semantics.releases) fence(subgroup, semantics);
  // Only a read-modify-write continues a release sequence.
  if (!also_reads) atomics_.erase(at);
  for (size_t memory = 0; memory < states_.size(); ++memory) {
    if (const uint32_t own = release_of(memory, subgroup)) atomics_[at][memory] = joined(atomics_[at][memory], own);
  }
}

const std::map<size_t, Ordering::Times>& Ordering::known_to(State& state) const {
  if (state.known.first == state.acquired) return state.known.second;
  state.known = {state.acquired, {}};
  std::vector<bool> seen(releases_.size());
  for (std::vector<uint32_t> left{state.acquired}; !left.empty();) {
    const uint32_t number = left.back();
    left.pop_back();
    const Release& release = releases_[number];
    const bool is_hidden =
        !release.times.empty() && !release.leaves_workgroup && release.workgroup + 1 != starts_.size();
    if (seen[number] || is_hidden) continue;
    seen[number] = true;
    left.insert(left.end(), release.earlier.begin(), release.earlier.end());
    if (release.times.empty()) continue;
    Times& times = state.known.second.try_emplace(release.workgroup, release.times).first->second;
    for (size_t k = 0; k < times.size(); ++k) times[k] = std::max(times[k], release.times[k]);
  }
  return state.known.second;
}

bool Ordering::happens_before(Memory memory, Access earlier, Agent agent) {
  std::vector<State>& states = states_[static_cast<size_t>(memory)];
  const uint32_t other = earlier.agent.subgroup;
  if (is_of_this_workgroup(earlier.time)) {
    if (earlier.time < behind_all_[static_cast<size_t>(memory)]) return true;
    if (other == Agent::anyone && earlier.time < behind_several_[static_cast<size_t>(memory)]) return true;
    if (other != Agent::anyone &&
        earlier.time < (other == agent.subgroup ? states[other].for_subgroup : states[other].for_workgroup))
      return true;
  }
  State& own = states[agent.subgroup == Agent::anyone ? 0 : agent.subgroup];
  if (own.acquired == 0) return false;
  const std::map<size_t, Times>& known = known_to(own);
  const auto found = known.find(std::ranges::upper_bound(starts_, earlier.time) - starts_.begin() - 1);
  if (found == known.end()) return false;
  // A record of several subgroups has lost their times, so any release from their workgroup counts.
  return other == Agent::anyone || earlier.time < found->second[other];
}

}  // namespace coopcheck::driver
