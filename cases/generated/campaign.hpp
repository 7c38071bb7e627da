#pragma once

#include <span>

#include "cases/generated/specimen.hpp"

// Runs program after program, and reduces those that fail.
namespace coopcheck::generator {

// Failures of one symptom whose reduced programs have the same constructs.
struct Finding {
  Specimen reduced;
  Verdict verdict;       // Of the reduced program.
  bool minimal = false;  // False if time ran out first.
  std::set<std::string_view> constructs;
  std::vector<std::string> reduced_from;  // Case names.
  std::vector<std::string> alike;         // Not reduced: they have the symptom and all of the constructs.
};

struct CampaignResult {
  uint64_t programs = 0;
  uint64_t next_seed = 0;
  std::vector<Finding> findings;
  std::vector<Verdict> unattributed;  // Crashes and hangs that no program caused again by itself.
};

// Gets each verdict as it comes; with no case, it is unattributed.
using Hear = std::function<void(const Case*, const Verdict&)>;

using WantsToStop = std::function<bool()>;

struct Campaign {
  std::vector<Specimen> given;  // They run first, and each that fails is reduced.
  uint64_t first_seed = 0;
  uint64_t count = UINT64_MAX;
  double seconds = 0;        // No program starts after this.
  double grace_seconds = 0;  // How much longer reducing may go on.
  size_t round = 1;          // How many programs run between two reductions.

  std::function<void(std::span<const Case>, const Hear&, const WantsToStop&)> run_many;
  std::function<std::optional<Verdict>(const Case&, const WantsToStop&)> run_one;
  std::function<double()> elapsed_seconds;
  std::function<bool()> interrupted = [] { return false; };
  std::function<void(const Finding&)> on_new_finding = [](const Finding&) {};
};

// The device must have a usable entry.
CampaignResult explore(const Capabilities& device, const Campaign& campaign);

}  // namespace coopcheck::generator
