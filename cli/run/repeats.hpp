#pragma once

#include <map>

#include "framework/runner/runner.hpp"

namespace coopcheck {

// Makes one outcome of the several that --repeat gives each case.
class Repeats {
 public:
  explicit Repeats(uint32_t times) : times_(times) {}

  // Each batch so many times, each time with a pipeline of its own.
  [[nodiscard]] std::vector<Batch> of(const std::vector<Batch>& batches) const;
  // Gives nothing until the case has had all of its runs.
  std::optional<Outcome> add(const Case& test, Outcome outcome);
  // Those that have failed, of the cases whose runs were cut short.
  std::vector<std::pair<const Case*, Outcome>> take_failures();

 private:
  struct Runs {
    uint32_t count = 0;
    uint32_t passes = 0;
    double seconds = 0;
    Outcome worst;

    Outcome summed_up() &&;
  };

  uint32_t times_;
  std::map<const Case*, Runs> pending_;
};

}  // namespace coopcheck
