#pragma once

#include <set>
#include <string>
#include <vector>

namespace coopcheck {

struct FaultScore {
  std::string name;
  size_t candidates = 0;  // The cases that it can touch.
  std::set<std::string> failed;
  size_t errors = 0;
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
