#pragma once

#include "cli/check/examination.hpp"
#include "cli/record/journal.hpp"

namespace coopcheck {

struct Judgement {
  Finding finding;
  uint64_t workgroups = 0;
  uint64_t sampled = 0;
  size_t written = 0;
  size_t judged = 0;
  std::set<std::string> notes;
};

// Holds what a real driver wrote to the interpreter, and leaves a bundle if it is wrong. Any thread may use it.
class DispatchJudge {
 public:
  DispatchJudge(const Journal& journal, RunOptions options, const CheckOptions& check);

  [[nodiscard]] Judgement judge(const RecordedDispatch& dispatch) const;

 private:
  [[nodiscard]] Judgement judge(Loaded loaded) const;
  [[nodiscard]] std::string leave_small_bundle(const Examination& examination, const Terms& terms,
                                               const Contents& after) const;

  const Journal* journal_;
  RunOptions options_;
  std::string recording_;
  std::vector<std::string> allowed_;
  std::optional<Tolerance> tolerance_;
  NamedFingerprint fingerprint_;
};

}  // namespace coopcheck
