#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "framework/model/result.hpp"

namespace coopcheck {

// What a line of a baseline says of its case. deqp-runner's format tells fewer kinds of failure apart than a result.
enum class Known : uint8_t { passes, does_not_run, fails, crashes, times_out, flakes };

// A list of known results in the format of Mesa's deqp-runner: "name,Status", with an optional ",duration".
struct Baseline {
  struct Case {
    Known known{};
    size_t line = 0;  // An index of `lines`.

    bool operator==(const Case&) const = default;
  };

  std::string file;
  std::vector<std::string> lines;      // All of them, comments included.
  std::vector<size_t> comment_starts;  // For each line, where the comment that holds for it starts.
  std::map<std::string, Case, std::less<>> cases;
  std::vector<std::string> notes;  // About lines that were ignored.
};

// Throws UsageError, with the file, line and cause.
Baseline read_baseline(const std::filesystem::path& path);
Baseline baseline_of(std::string file, std::vector<std::string> lines);

// Sets `expected` and `comment`, and adds to the message what the baseline has to do with the result. Call it once for
// each.
void apply_baseline(const Baseline& baseline, Result& result);

// In place of apply_baseline, for a pass or a failure of any kind that the line `place` of a flake list matches.
void apply_flake(std::string_view place, Result& result);

// The text of a baseline under which one device's `results` are expected. Other lines and comments stay as they are,
// and new failures follow in the order given, those of each known fault under its title.
std::string updated_baseline(const Baseline& baseline, std::span<const Result* const> results);

}  // namespace coopcheck
