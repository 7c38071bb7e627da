#include "framework/runner/losses.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace coopcheck {
namespace {

// A hang takes far longer than a crash.
uint32_t weight_of(const Loss& loss) { return loss.verdict.kind == FailureKind::timeout ? 10 : 1; }

bool share_a_case(const Loss& one, const Loss& other) {
  return std::ranges::any_of(one.in_flight, [&](const std::string& name) { return other.in_flight.contains(name); });
}

bool explains(const Loss& conviction, const Loss& loss) {
  const bool overlap = conviction.began <= loss.ended && loss.began <= conviction.ended;
  return share_a_case(loss, conviction) ||
         (overlap && reaches_other_agents(conviction.verdict.kind) && reaches_other_agents(loss.verdict.kind));
}

}  // namespace

bool reaches_other_agents(FailureKind kind) { return kind == FailureKind::device_lost || kind == FailureKind::timeout; }

size_t Losses::add(Verdict verdict) {
  const Clock::time_point now = Clock::now();
  losses_.push_back({std::move(verdict), {}, now, now});
  return losses_.size() - 1;
}

void Losses::add_suspect(size_t loss, const std::string& name, Clock::time_point began) {
  losses_[loss].in_flight.insert(name);
  losses_[loss].began = std::min(losses_[loss].began, began);
  waiting_.insert(name);
}

void Losses::convict(Loss loss, std::string_view family, bool counts) {
  if (counts) counted_by_family_[family] += weight_of(loss);
  // What the case did when it was first suspected is its doing too, and may have reached other agents then.
  for (const Loss& earlier : losses_) {
    if (!share_a_case(earlier, loss)) continue;
    convictions_.push_back({loss.verdict, loss.in_flight, earlier.began, earlier.ended});
  }
  convictions_.push_back(std::move(loss));
}

std::vector<Loss> Losses::unexplained() const {
  std::vector<Loss> open;
  std::ranges::copy_if(losses_, std::back_inserter(open), [&](const Loss& loss) {
    return std::ranges::none_of(convictions_, [&](const Loss& conviction) { return explains(conviction, loss); });
  });
  return open;
}

std::string Losses::reason_to_give_up(std::string_view family) const {
  if (limit_ == 0) return "";
  uint32_t total = 0;
  for (const auto& [name, count] : counted_by_family_) total += count;
  for (const Loss& loss : unexplained()) {
    const auto is_waiting = [&](const std::string& name) { return waiting_.contains(name); };
    if (std::ranges::none_of(loss.in_flight, is_waiting)) total += weight_of(loss);
  }
  const auto found = counted_by_family_.find(family);
  const bool is_family = found != counted_by_family_.end() && 2 * found->second >= limit_;
  if (total < limit_ && !is_family) return "";
  return fmt::format(
      "the driver has crashed, hung or lost its device too often in this {}; --max-losses 0 lifts the limit",
      total < limit_ ? "family" : "run");
}

std::optional<Verdict> unattributed_verdict(const std::vector<Loss>& losses) {
  if (losses.empty()) return std::nullopt;
  Verdict verdict = losses.front().verdict;
  verdict.message = "no case has done this again when run alone:";
  for (const Loss& loss : losses) {
    verdict.message += "\n" + loss.verdict.message;
    for (const std::string& name : loss.in_flight) verdict.message += "\nin flight: " + name;
  }
  return verdict;
}

}  // namespace coopcheck
