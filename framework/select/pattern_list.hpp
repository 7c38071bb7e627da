#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coopcheck {

// A skip or flake list in the format of Mesa's deqp-runner: one unanchored regular expression a line.
class PatternList {
 public:
  // With no file, it matches nothing. Throws UsageError, with the file, line and cause.
  explicit PatternList(const std::string& file);

  // "file:line" of the first pattern that matches.
  [[nodiscard]] std::optional<std::string> find(std::string_view name) const;
  [[nodiscard]] const std::vector<std::string>& lines() const { return lines_; }

 private:
  struct Compiled;

  std::string file_;
  std::vector<std::string> lines_;
  std::vector<size_t> line_numbers_;  // Of each pattern.
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace coopcheck
