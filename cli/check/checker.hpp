#pragma once

#include "cli/check/examination.hpp"
#include "cli/check/fingerprint.hpp"

namespace coopcheck {

// One bundle's fate on one device.
struct Attempt {
  Bundle bundle;      // With the expected values that the driver was held to.
  Finding objection;  // If it has one, nothing was dispatched.
  Outcome outcome;
  std::string account;
  bool is_sound_throughout = false;
  bool may_be_compiled = false;  // The objection concerns only what the shader does as it runs.

  [[nodiscard]] bool fails() const { return outcome.verdict.status == Status::fail; }
};

// Holds a driver to the interpreter. The driver dispatches only a shader in which that has found no fault.
class Checker {
 public:
  Checker(const Target& target, const RunOptions& options, Terms given);

  Attempt attempt(Bundle bundle);
  // By the expected values that the bundle has.
  Attempt attempt_as_it_is(Bundle bundle);
  // Creates its pipeline, in an agent of its own.
  [[nodiscard]] Outcome compile(const Bundle& bundle) const;
  std::optional<Verdict> finish() { return driver_.finish(); }

  Terms terms;

 private:
  const Target* target_;
  RunOptions options_;
  BundleRunner driver_;
  Prober prober_;
};

}  // namespace coopcheck
