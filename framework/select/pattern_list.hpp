#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coopcheck {

// Skip or flake lists in the format of Mesa's deqp-runner: one unanchored regular expression a line.
class PatternList {
 public:
  // With no file, it matches nothing. Throws UsageError, with the file, line and cause.
  explicit PatternList(const std::vector<std::string>& files);

  // "file:line" of the first pattern that matches.
  [[nodiscard]] std::optional<std::string> find(std::string_view name) const;
  [[nodiscard]] const std::vector<std::string>& lines() const { return patterns_; }
  // About the lines that seem to be for another suite.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  struct Compiled;

  std::vector<std::string> patterns_;
  std::vector<std::string> places_;  // Of each pattern.
  std::vector<std::string> notes_;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace coopcheck
