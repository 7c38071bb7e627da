#include "cli/run/repeats.hpp"

#include <fmt/format.h>

namespace coopcheck {
namespace {

// A case passes only if every one of its runs did.
int badness_of(const Verdict& verdict) {
  switch (verdict.status) {
    case Status::error: return 6;
    case Status::fail: return 5;
    case Status::skipped: return 4;
    case Status::unsupported: return 3;
    case Status::disputed: return 2;
    default: return verdict.warning.empty() ? 0 : 1;
  }
}

}  // namespace

std::vector<Batch> Repeats::of(const std::vector<Batch>& batches) const {
  std::vector<Batch> all;
  for (const Batch& batch : batches) all.insert(all.end(), times_, batch);
  return all;
}

Outcome Repeats::Runs::summed_up() && {
  Verdict& verdict = worst.verdict;
  worst.seconds = seconds;
  if (verdict.status == Status::fail && passes > 0) {
    verdict.message = fmt::format("unstable: it passed in {} of {} runs; its first failure, a {}, follows\n{}", passes,
                                  count, name_of(verdict.kind), verdict.message);
    verdict.kind = FailureKind::unstable;
  }
  return std::move(worst);
}

std::optional<Outcome> Repeats::add(const Case& test, Outcome outcome) {
  Runs& runs = pending_[&test];
  const Status status = outcome.verdict.status;
  runs.passes += status == Status::pass || status == Status::compiled ? 1 : 0;
  runs.seconds += outcome.seconds;
  if (++runs.count == 1 || badness_of(outcome.verdict) > badness_of(runs.worst.verdict))
    runs.worst = std::move(outcome);
  if (runs.count < times_) return std::nullopt;
  return std::move(pending_.extract(&test).mapped()).summed_up();
}

std::vector<std::pair<const Case*, Outcome>> Repeats::take_failures() {
  std::vector<std::pair<const Case*, Outcome>> failures;
  for (auto& [test, runs] : std::exchange(pending_, {})) {
    if (runs.worst.verdict.status == Status::fail) failures.emplace_back(test, std::move(runs).summed_up());
  }
  return failures;
}

}  // namespace coopcheck
