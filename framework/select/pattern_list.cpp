#include "framework/select/pattern_list.hpp"

#include <fmt/format.h>
#include <re2/set.h>

#include <algorithm>

#include "framework/files/list_file.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/family.hpp"

namespace coopcheck {
namespace {

// Other suites' names may have spaces and the like.
bool has_foreign_character(std::string_view line) {
  const bool has_comma = line.find(',') != std::string::npos && line.find('{') == std::string::npos;
  return has_comma || std::ranges::any_of(line, [](char c) { return c <= ' ' || c > '~' || c == '"' || c == ';'; });
}

// Whether its first word is either half of a family's name.
bool starts_as_ours(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of("^\"'"), line.size()));
  const std::string word(line.substr(0, line.find_first_of("\\./ \t,;\"'")));
  return std::ranges::any_of(all_families(), [&](const Family* family) {
    return family->name.starts_with(word + '.') || family->name.ends_with('.' + word);
  });
}

}  // namespace

struct PatternList::Compiled {
  RE2::Set set;
};

PatternList::PatternList(const std::vector<std::string>& files) {
  constexpr size_t most_patterns = 100000;
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(256 * mebibyte);
  RE2::Set set(options, RE2::UNANCHORED);
  for (const std::string& file : files) {
    if (file.empty()) continue;
    size_t number = 0;
    size_t foreign = 0;
    for (const std::string& line : read_list(file)) {
      ++number;
      if (is_blank_or_comment(line)) continue;
      const auto about = [&](std::string_view cause) {
        return fmt::format("{}:{}: {:.200?} {}", file, number, line, cause);
      };
      if (has_foreign_character(line)) {
        // It is meant for coopcheck, and would not skip what it names.
        if (starts_as_ours(line)) {
          throw UsageError(about(
              "has a character that no case's name has; a line is only a pattern, with no status, comment or quotes"));
        }
        if (foreign++ == 0)
          notes_.push_back(about("has a character that no case's name has, so it seems to be for another suite"));
      }
      if (patterns_.size() == most_patterns)
        throw UsageError(about(fmt::format("is beyond the limit of {} patterns", most_patterns)));
      if (std::string cause; set.Add(line, &cause) < 0)
        throw UsageError(about("is not a regular expression: " + cause));
      patterns_.push_back(line);
      places_.push_back(fmt::format("{}:{}", file, number));
    }
    if (foreign > 1) notes_.back() += fmt::format(", like {} more", foreign - 1);
  }
  if (patterns_.empty()) return;
  if (!set.Compile()) throw UsageError(files.back() + ": the patterns need more than the limit of 256 MiB");
  compiled_ = std::make_shared<const Compiled>(Compiled{std::move(set)});
}

std::optional<std::string> PatternList::find(std::string_view name) const {
  std::vector<int> matches;
  if (!compiled_ || !compiled_->set.Match(name, &matches)) return std::nullopt;
  return places_[std::ranges::min(matches)];
}

}  // namespace coopcheck
