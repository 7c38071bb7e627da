#pragma once

#include <cstdint>
#include <vector>

#include "reference/driver/engine/program.hpp"

namespace coopcheck::driver {

// Who accesses memory. Any invocation of its scope may perform a part of a matrix access.
struct Agent {
  static constexpr uint16_t anyone = 0xffff;
  uint16_t subgroup = anyone;
  uint16_t lane = anyone;

  bool operator==(const Agent&) const = default;
};

// Knows which bytes of shared memory are defined, and which accesses to them no barrier has ordered yet.
class SharedMemoryWatch {
 public:
  // It also watches `buffer_bytes` after those of shared memory.
  SharedMemoryWatch(const Program& program, size_t buffer_bytes);

  void start_workgroup() { started_ = workgroup_barrier_ = ++now_; }
  void workgroup_barrier() { workgroup_barrier_ = ++now_; }
  void subgroup_barrier(uint32_t subgroup) { subgroup_barriers_[subgroup] = ++now_; }
  // The parts of one matrix access do not race with each other.
  void start_matrix_access() { ++now_; }

  // Returns whether the bytes are defined.
  bool read(uint64_t offset, uint32_t bytes, Agent agent) {
    bool defined = true;
    for (uint64_t at = offset >> shift_; at << shift_ < offset + bytes; ++at) {
      Grain& grain = grains_[at];
      if (!precedes(grain.write, agent)) race(at, "read", "write", grain.write.agent);
      defined = defined && grain.defined && grain.write.time >= started_;
      grain.read = {now_, precedes(grain.read, agent) ? agent : either(grain.read.agent, agent)};
    }
    return defined;
  }

  void write(uint64_t offset, uint32_t bytes, Agent agent, bool defined) {
    for (uint64_t at = offset >> shift_; at << shift_ < offset + bytes; ++at) {
      Grain& grain = grains_[at];
      if (!precedes(grain.write, agent)) race(at, "write", "write", grain.write.agent);
      if (!precedes(grain.read, agent)) race(at, "write", "read", grain.read.agent);
      grain.write = {now_, agent};
      grain.defined = defined;
      grain.atomic = false;
    }
  }

  // As the two above, but nothing orders the accesses of two workgroups.
  void access_buffer(uint64_t offset, uint32_t bytes, Agent agent, bool writes);

  // Atomic accesses race with plain ones only. Returns whether the bytes were defined.
  bool access_atomically(uint64_t offset, uint32_t bytes, Agent agent, bool reads, bool writes);

 private:
  struct Access {
    uint32_t time = 0;
    Agent agent;
  };
  struct Grain {
    Access write;
    Access read;
    bool defined = false;
    bool atomic = false;  // The write was.
  };

  [[nodiscard]] bool precedes(Access earlier, Agent agent) const {
    if (earlier.time < workgroup_barrier_) return true;
    if (earlier.agent == agent && (agent.lane != Agent::anyone || earlier.time == now_)) return true;
    return earlier.agent.subgroup == agent.subgroup && agent.subgroup != Agent::anyone &&
           earlier.time < subgroup_barriers_[agent.subgroup];
  }
  static Agent either(Agent a, Agent b) { return a.subgroup == b.subgroup ? Agent{a.subgroup} : Agent{}; }
  void race(uint64_t grain, const char* access, const char* earlier_access, Agent earlier) const;

  bool finds_races_;
  uint32_t shared_bytes_;
  uint32_t shift_;
  std::vector<Grain> grains_;
  std::vector<uint32_t> subgroup_barriers_;
  uint32_t now_ = 0;
  uint32_t started_ = 0;
  uint32_t workgroup_barrier_ = 0;
};

}  // namespace coopcheck::driver
