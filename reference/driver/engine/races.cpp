#include "reference/driver/engine/races.hpp"

#include <bit>

#include "reference/driver/engine/violation.hpp"

namespace coopcheck::driver {

RaceWatch::RaceWatch(const Program& program)
    : order(program.geometry.subgroups()), program_(&program), shared_(program.shared_bytes / program.shared_grain) {}

// A scalar is aligned to its size, so it lies in one page.
std::span<RaceWatch::Grain> RaceWatch::grains_at(Memory memory, uint64_t at, uint32_t bytes) {
  const int shift = std::countr_zero(memory == Memory::shared ? program_->shared_grain : program_->buffer_grain);
  const size_t count = ((bytes - 1) >> shift) + 1;
  if (memory == Memory::shared) return {&shared_[at >> shift], count};
  constexpr uint64_t page_grains = 128;
  const uint64_t page = (at >> shift) / page_grains;
  if (last_page_.second == nullptr || last_page_.first != page) {
    const auto [found, is_new] = pages_.try_emplace(page, page_grains);
    grains += is_new ? page_grains : 0;
    last_page_ = {page, found->second.data()};
  }
  const size_t first = (at >> shift) % page_grains;
  return {last_page_.second + first, std::min(count, page_grains - first)};
}

bool RaceWatch::precedes(Memory memory, Access earlier, Act did, Agent agent, Act does) {
  if (memory == Memory::shared ? order.is_behind_all(earlier.time) : earlier.time == 0) return true;
  const Agent other = earlier.agent;
  const bool same_group = order.is_of_this_workgroup(earlier.time);
  const bool same_subgroup = same_group && other.subgroup == agent.subgroup;
  if (same_subgroup && other.lane == agent.lane) {
    // A scope may store a matrix over one that it loaded from a buffer, as in C += A·B.
    const bool is_one_matrix = earlier.time == order.now() || (memory == Memory::buffer && did == Act::read);
    if (agent.lane < Agent::several || (agent.lane == Agent::matrix && is_one_matrix)) return true;
  }
  Reach needed = same_group ? Reach::workgroup : Reach::device;
  if (same_subgroup && agent.subgroup != Agent::anyone) needed = Reach::subgroup;
  if (other.is_atomic && agent.is_atomic && (memory == Memory::shared || std::min(other.reach, agent.reach) >= needed))
    return true;
  if (memory == Memory::buffer) {
    if (other.reach == Reach::none || agent.reach == Reach::none) return false;
    if (did == Act::write && std::max(other.reach, program_->makes_available) < needed) return false;
    if (did == Act::write && does == Act::read && std::max(agent.reach, program_->makes_visible) < needed) return false;
  }
  return order.happens_before(memory, earlier, agent);
}

// One record stands for all accesses of a kind that are not ordered among themselves.
void RaceWatch::merge(Memory memory, Access& record, Agent agent, Act act) {
  const Agent other = record.agent;
  const Access plain{record.time, {other.subgroup, other.lane, other.reach}};
  if (!precedes(memory, plain, act, agent, Act::write)) {
    if (!order.is_of_this_workgroup(record.time)) return;
    const bool same = other.subgroup == agent.subgroup;
    agent = {same ? agent.subgroup : Agent::anyone, same && other.lane == agent.lane ? agent.lane : Agent::several,
             std::min(other.reach, agent.reach), other.is_atomic && agent.is_atomic};
  }
  record = {order.now(), agent};
}

bool RaceWatch::read(Memory memory, uint64_t at, uint32_t bytes, Agent agent) {
  bool defined = true;
  for (Grain& grain : grains_at(memory, at, bytes)) {
    for (const Access earlier : {grain.write, grain.update}) {
      if (!precedes(memory, earlier, Act::write, agent, Act::read))
        race(memory, at, earlier, Act::write, Act::read, true);
    }
    defined = defined && grain.defined && order.is_of_this_workgroup(std::max(grain.write.time, grain.update.time));
    merge(memory, grain.read, agent, Act::read);
  }
  return defined || memory == Memory::buffer;
}

void RaceWatch::write(Memory memory, uint64_t at, uint32_t bytes, Agent agent, bool defined, bool changes) {
  for (Grain& grain : grains_at(memory, at, bytes)) {
    for (const auto& [earlier, did] :
         {std::pair(grain.write, Act::write), std::pair(grain.update, Act::write), std::pair(grain.read, Act::read)}) {
      if (!precedes(memory, earlier, did, agent, Act::write)) race(memory, at, earlier, did, Act::write, changes);
    }
    grain.defined = defined;
    if (agent.is_atomic) {
      merge(memory, grain.update, agent, Act::write);
    } else {
      grain = {.write = {order.now(), agent}, .defined = defined};
    }
  }
}

void RaceWatch::race(Memory memory, uint64_t at, Access earlier, Act did, Act does, bool harms) {
  has_harmful_race = has_harmful_race || harms;
  const auto name = [](Act act) { return act == Act::read ? "read" : "write"; };
  const char* who = earlier.agent.lane >= Agent::several ? "a matrix access or several invocations" : "an invocation";
  if (memory == Memory::shared) {
    complain(rule::data_race, "no barrier orders this {} of byte {} of shared memory after its {} by {}", name(does),
             at, name(did), who);
  } else if (order.is_of_this_workgroup(earlier.time)) {
    complain(rule::data_race,
             "nothing orders this {} of a buffer after its {} by {}{}; that takes a coherent buffer, and "
             "memoryBarrierBuffer() before barrier()",
             name(does), name(did), who, harms ? "" : ", though the value is the same");
  } else {
    complain(rule::data_race, "nothing orders this {} of a buffer after its {} by another workgroup{}", name(does),
             name(did), harms ? "" : ", though the value is the same");
  }
}

}  // namespace coopcheck::driver
