#include "reference/driver/engine/shared_memory.hpp"

#include <fmt/format.h>

#include "reference/driver/engine/violation.hpp"

namespace coopcheck::driver {

SharedMemoryWatch::SharedMemoryWatch(const Program& program, size_t buffer_bytes)
    : finds_races_(program.finds_races),
      shared_bytes_(program.shared_bytes),
      shift_(buffer_bytes != 0 ? 0 : std::countr_zero(program.shared_grain)),
      grains_((program.shared_bytes + buffer_bytes) >> shift_),
      subgroup_barriers_(program.geometry.subgroups()) {}

void SharedMemoryWatch::access_buffer(uint64_t offset, uint32_t bytes, Agent agent, bool writes) {
  const auto is_foreign = [&](const Access& earlier) { return earlier.time != 0 && earlier.time < started_; };
  for (const Grain& grain : std::span(grains_).subspan(offset, bytes)) {
    if (!is_foreign(grain.write) && !(writes && is_foreign(grain.read))) continue;
    complain(rule::data_race, "another workgroup has accessed these bytes of a buffer");
  }
  if (writes) return write(offset, bytes, agent, true);
  read(offset, bytes, agent);
}

bool SharedMemoryWatch::access_atomically(uint64_t offset, uint32_t bytes, Agent agent, bool reads, bool writes) {
  bool defined = true;
  for (uint64_t at = offset >> shift_; at << shift_ < offset + bytes; ++at) {
    Grain& grain = grains_[at];
    const bool after_write = precedes(grain.write, agent);
    if (!after_write && !grain.atomic) race(at, "atomic access", "write", grain.write.agent);
    defined = defined && grain.defined && grain.write.time >= started_;
    if (!writes) continue;
    if (!precedes(grain.read, agent)) race(at, "atomic write", "read", grain.read.agent);
    grain.defined = defined || !reads;
    // A recent plain write stays on record, since it still races with the atomics of other invocations.
    if (!grain.atomic && grain.write.time >= workgroup_barrier_) continue;
    grain.write = {now_, after_write ? agent : either(grain.write.agent, agent)};
    grain.atomic = true;
  }
  return defined;
}

void SharedMemoryWatch::race(uint64_t grain, const char* access, const char* earlier_access, Agent earlier) const {
  if (!finds_races_) return;
  const char* who = earlier.lane == Agent::anyone ? "a matrix access or several invocations" : "an invocation";
  const uint64_t byte = grain << shift_;
  complain(rule::data_race, "no barrier orders this {} of {} after its {} by {}", access,
           byte < shared_bytes_ ? fmt::format("byte {} of shared memory", byte) : "a buffer", earlier_access, who);
}

}  // namespace coopcheck::driver
