// Runs program after program, and reduces those that fail.
#pragma once

#include "cli/fuzz/cause.hpp"

namespace coopcheck::generator {

// Failures that likely have one cause.
struct Finding {
  NamedProgram reduced;
  Verdict verdict;                        // Of the reduced program.
  bool minimal = false;                   // False if time ran out first.
  std::vector<Cause> causes;              // The first is that program's. The others crash at the same place.
  std::vector<std::string> reduced_from;  // Case names.
  std::vector<std::string> alike;         // Not reduced: they have all that a cause needs.
  bool is_known = false;

  [[nodiscard]] size_t seen_in() const { return reduced_from.size() + alike.size(); }
};

struct CampaignResult {
  uint64_t programs = 0;
  uint64_t disputed = 0;
  uint64_t next_seed = 0;  // Each program before it has a verdict.
  std::vector<Finding> findings;
  bool excuses_refused = false;  // A finding has a known cause, but too little passed for it to count as known.
};

using RunOne = std::function<std::optional<Verdict>(const Case&)>;  // Nothing once the campaign must stop.
using Worker = std::function<void(const RunOne&)>;

struct Campaign {
  std::vector<NamedProgram> given;  // They run first, and each that fails is reduced.
  std::vector<Cause> known;
  std::vector<Kind> kinds;  // None means all.
  uint64_t first_seed = 0;
  uint64_t count = UINT64_MAX;
  double seconds = 0;        // No program starts after this. One that has started gets its verdict.
  double grace_seconds = 0;  // How much longer reducing may go on.

  uint32_t workers = 1;
  std::function<void(const Worker&, std::function<bool()> wants_to_stop)> run_workers;
  std::function<double()> elapsed_seconds;
  std::function<void(const Finding&)> on_new_finding = [](const Finding&) {};
};

// The device must have a usable entry.
CampaignResult explore(const Capabilities& device, const Campaign& campaign);

}  // namespace coopcheck::generator
