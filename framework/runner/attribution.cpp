#include "framework/runner/attribution.hpp"

#include <cmath>

namespace coopcheck {
namespace {

// A case that hangs or resets a GPU takes the work of other processes with it.
bool reaches_other_workers(const Loss& loss) {
  return loss.verdict.kind == FailureKind::device_lost || loss.verdict.kind == FailureKind::timeout;
}

bool came_together(const Loss& one, const Loss& other, double timeout_seconds) {
  return reaches_other_workers(one) && reaches_other_workers(other) &&
         std::abs(std::chrono::duration<double>(one.when - other.when).count()) <= timeout_seconds;
}

}  // namespace

std::optional<Verdict> unattributed_verdict(const std::vector<Loss>& losses, const std::set<const Case*>& culprits,
                                            double timeout_seconds) {
  const auto has_culprit = [&](const Loss& loss) {
    return std::ranges::any_of(loss.in_flight, [&](const Case* test) { return culprits.contains(test); });
  };
  std::optional<Verdict> verdict;
  for (const Loss& loss : losses) {
    const auto explains_it = [&](const Loss& other) {
      return (&other == &loss || came_together(loss, other, timeout_seconds)) && has_culprit(other);
    };
    if (std::ranges::any_of(losses, explains_it)) continue;
    if (!verdict) verdict = Verdict{loss.verdict.status, loss.verdict.kind, "no case did this again when run alone:"};
    verdict->message += "\n" + loss.verdict.message;
    for (const Case* test : loss.in_flight) verdict->message += "\nin flight: " + test->name;
  }
  return verdict;
}

}  // namespace coopcheck
