#pragma once

#include <set>
#include <string>

#include "framework/runner/losses.hpp"
#include "framework/select/selection.hpp"

namespace coopcheck {

// Shows how one device's run is going, on standard error: a line that rewrites itself on a terminal, else plain lines.
class Progress {
 public:
  Progress(std::string device, const std::vector<Batch>& batches);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void count(const Case& test, const Result& result);
  // Says at once that an agent was lost, since finding the culprit can take a timeout.
  void announce(const Loss& loss);
  // Call it often; it prints seldom.
  void tick();

 private:
  [[nodiscard]] std::string status() const;
  void print_line(const std::string& line) const;

  std::string device_;
  bool terminal_;
  size_t cases_ = 0;
  size_t whole_cost_ = 0;
  size_t cost_done_ = 0;
  size_t finished_ = 0;
  size_t unexpected_ = 0;
  std::set<Clock::time_point> announced_;  // Losses, by their ends.
  std::set<const Pipeline*> pipelines_seen_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

}  // namespace coopcheck
