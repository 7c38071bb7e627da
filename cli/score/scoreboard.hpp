#pragma once

#include <set>
#include <string>
#include <vector>

#include "framework/model/result.hpp"

namespace coopcheck {

// The cases of one trial, by what they show.
struct TrialResult {
  size_t cases = 0;
  std::set<std::string> failed;
  // The fault led to a diagnosis that ended the dispatch, so any check at all would have failed.
  std::set<std::string> abandoned;
  std::set<std::string> errors;
  bool hangs = false;

  void add(const std::string& name, const Verdict& verdict, bool was_abandoned);
};

struct FaultScore {
  std::string name;
  size_t candidates = 0;  // The cases that it can touch.
  TrialResult trial;
  bool complete = false;  // Every candidate ran.
};

struct VariationScore {
  std::string name;
  size_t cases = 0;
  std::set<std::string> rejected;  // The cases that failed or ended as an error.
};

struct Scoreboard {
  size_t cases = 0;                // Of the tier.
  std::set<std::string> families;  // Likewise.
  std::set<std::string> unsound;   // Cases that do not pass even without a fault, and so catch none.
  std::vector<FaultScore> faults;
  std::vector<VariationScore> variations;
  bool sampled = false;
  bool has_every_fault = false;
};

// A line for each fault and variation, then the families that no fault trips.
std::string table_of(const Scoreboard& board);
// A line for each reason why the score fails.
std::vector<std::string> problems_of(const Scoreboard& board);

}  // namespace coopcheck
