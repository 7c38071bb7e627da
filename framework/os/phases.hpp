#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

namespace coopcheck {

// coopcheck's own kinds of work. The rest of a process's CPU time is the driver's.
enum class Phase : uint8_t { enumerate, glslang, spirv_tools, prepare, judge };

// Charges the calling thread's CPU time to a phase while it lives.
class PhaseTimer {
 public:
  explicit PhaseTimer(Phase phase);
  PhaseTimer(const PhaseTimer&) = delete;
  PhaseTimer& operator=(const PhaseTimer&) = delete;
  ~PhaseTimer();

 private:
  Phase phase_;
  double start_;
};

template <class Work>
auto timed(Phase phase, Work work) {
  const PhaseTimer timer(phase);
  return work();
}

// The CPU seconds of this process so far, by phase, with the rest under the name `rest`.
std::map<std::string, double> phase_seconds(const std::string& rest);

}  // namespace coopcheck
