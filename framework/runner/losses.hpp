#pragma once

#include <map>
#include <set>
#include <vector>

#include "framework/model/result.hpp"
#include "framework/os/clock.hpp"

namespace coopcheck {

// The bad end of an agent: a crash, a hang, a lost device or a failed submission.
struct Loss {
  Verdict verdict;
  std::set<std::string> in_flight;  // Case names.
  Clock::time_point began;          // When the first of those reached the agent.
  Clock::time_point ended;
};

// Such a loss can come from the work of another agent, or take that work with it.
bool reaches_other_agents(FailureKind kind);

// Which losses have a culprit, and whether there have been too many.
class Losses {
 public:
  // A family's limit is half of the run's, and 0 is none.
  Losses(uint32_t limit, std::vector<Loss> earlier) : limit_(limit), losses_(std::move(earlier)) {}

  // Returns its number.
  size_t add(Verdict verdict);
  void add_suspect(size_t loss, const std::string& name, Clock::time_point began);
  // The case did this by itself. It `counts` unless the user expects it.
  void convict(Loss loss, std::string_view family, bool counts);
  // The case has its result.
  void close(const std::string& name) { waiting_.erase(name); }

  [[nodiscard]] std::vector<Loss> unexplained() const;
  // Why no more cases of the family run, or nothing.
  [[nodiscard]] std::string reason_to_give_up(std::string_view family) const;

 private:
  uint32_t limit_;
  std::vector<Loss> losses_;
  std::vector<Loss> convictions_;
  std::set<std::string> waiting_;
  std::map<std::string_view, uint32_t> counted_by_family_;
};

// That of `run.unattributed`, unless there are no losses.
std::optional<Verdict> unattributed_verdict(const std::vector<Loss>& losses);

}  // namespace coopcheck
