#pragma once

#include <string>

#include "reports/run_report.hpp"

namespace coopcheck {

struct Difference {
  std::string text;        // For the terminal. It ends with a newline.
  bool regressed = false;  // There are new failures, new warnings or lost support.
};

// Compares what the cases did, whatever the baselines expected of them. Each of `pairs` is OLD=NEW, the slugs of two
// devices to compare; the others pair by identity. Throws UsageError for a bad pair.
Difference difference_between(const RunReport& old_run, const RunReport& new_run,
                              const std::vector<std::string>& pairs = {});

}  // namespace coopcheck
