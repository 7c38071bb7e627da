#pragma once

#include <string>

#include "reports/run_report.hpp"

namespace coopcheck {

struct Difference {
  std::string text;        // For the terminal. It ends with a newline.
  bool regressed = false;  // There are new failures, new warnings or lost support.
};

// Compares what the cases did, whatever the baselines expected of them.
Difference difference_between(const RunReport& old_run, const RunReport& new_run);

}  // namespace coopcheck
