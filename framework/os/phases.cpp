#include "framework/os/phases.hpp"

#include <atomic>

#include "framework/os/os.hpp"

namespace coopcheck {
namespace {

constexpr std::array names{"enumerate", "glslang", "spirv_tools", "prepare", "judge"};
std::array<std::atomic<double>, names.size()> totals;

}  // namespace

PhaseTimer::PhaseTimer(Phase phase) : phase_(phase), start_(os::thread_cpu_seconds()) {}

PhaseTimer::~PhaseTimer() { totals[static_cast<size_t>(phase_)] += os::thread_cpu_seconds() - start_; }

std::map<std::string, double> phase_seconds(const std::string& rest) {
  std::map<std::string, double> seconds{{rest, os::process_cpu_seconds()}};
  for (size_t i = 0; i < names.size(); ++i) {
    seconds[names[i]] = totals[i];
    seconds[rest] -= totals[i];
  }
  return seconds;
}

}  // namespace coopcheck
