#pragma once

#include <map>

#include "reference/driver/engine/program.hpp"

namespace coopcheck::driver {

// Who accesses memory. Any invocation of its scope may perform a part of a matrix access.
struct Agent {
  static constexpr uint16_t anyone = 0xffff;
  static constexpr uint8_t several = 254;
  static constexpr uint8_t matrix = 255;

  uint16_t subgroup = anyone;
  uint8_t lane = matrix;
  Reach reach = Reach::none;
  bool is_atomic = false;
};

struct Access {
  uint32_t time = 0;
  Agent agent;
};

// What barriers and atomics have ordered so far. One clock serves the whole dispatch, since its workgroups run in turn.
// A subgroup counts as one here: a fence by any of its lanes is that of all.
class Ordering {
 public:
  explicit Ordering(uint32_t subgroups);

  [[nodiscard]] uint32_t now() const { return now_; }
  [[nodiscard]] bool is_of_this_workgroup(uint32_t time) const { return time >= starts_.back(); }
  // Of shared memory.
  [[nodiscard]] bool is_behind_all(uint32_t time) const { return time < behind_all_[0]; }
  [[nodiscard]] bool happens_before(Memory memory, Access earlier, Agent agent);

  void start_workgroup();
  void end_zeroing() { behind_all_[0] = ++now_; }
  // The parts of one matrix access do not race with each other.
  void start_matrix_access() { ++now_; }
  void fence(uint32_t subgroup, Semantics semantics);
  // A control barrier orders what was released before it. The model also wants an acquire after it; GLSL's
  // `memoryBarrierBuffer(); barrier();` has none, and is accepted.
  void subgroup_barrier(uint32_t subgroup);
  void workgroup_barrier();
  void atomic_read(const void* at, uint32_t subgroup, Semantics semantics);
  void atomic_write(const void* at, uint32_t subgroup, Semantics semantics, bool also_reads);

 private:
  using Times = std::vector<uint32_t>;  // For each subgroup, the time before which its accesses are ordered.
  // What a release passes on: the union of two earlier ones, and of `times` in a workgroup. The first one is empty.
  struct Release {
    std::array<uint32_t, 2> earlier{};
    size_t workgroup = 0;
    Times times;
    bool leaves_workgroup = false;
  };
  // Of one subgroup, for one kind of memory.
  struct State {
    std::array<uint32_t, 3> released{};  // When it last did, to its subgroup, its workgroup and the device.
    uint32_t for_subgroup = 0;
    uint32_t for_workgroup = 0;
    uint32_t seen = 0;  // These three are releases. Its atomics have read this one.
    uint32_t acquired = 0;
    std::pair<uint32_t, uint32_t> own{};                 // With the time for which it was made.
    std::pair<uint32_t, std::map<size_t, Times>> known;  // A release, flattened by workgroup.
  };

  uint32_t joined(uint32_t one, uint32_t other);
  uint32_t release_of(size_t memory, uint32_t subgroup);
  const std::map<size_t, Times>& known_to(State& state) const;

  uint32_t now_ = 0;
  std::vector<uint32_t> starts_{0};
  std::array<uint32_t, 2> behind_all_{};
  // A record of several subgroups has the time of the last, which is later than the releases of the others.
  std::array<uint32_t, 2> behind_several_{};
  std::array<std::vector<State>, 2> states_;
  std::vector<Release> releases_{1};
  std::map<const void*, std::array<uint32_t, 2>> atomics_;
};

}  // namespace coopcheck::driver
