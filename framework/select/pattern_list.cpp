#include "framework/select/pattern_list.hpp"

#include <fmt/format.h>
#include <re2/set.h>

#include <algorithm>

#include "framework/files/list_file.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {

struct PatternList::Compiled {
  RE2::Set set;
};

PatternList::PatternList(const std::string& file) : file_(file) {
  if (file.empty()) return;
  lines_ = read_list(file);
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(256 * mebibyte);
  RE2::Set set(options, RE2::UNANCHORED);
  for (size_t number = 1; number <= lines_.size(); ++number) {
    const std::string& line = lines_[number - 1];
    if (is_blank_or_comment(line)) continue;
    const auto refusal = [&](std::string_view cause) {
      return UsageError(fmt::format("{}:{}: {:.200?} {}", file, number, line, cause));
    };
    // Such a pattern would silently match nothing.
    if (std::ranges::any_of(line, [](char c) { return c <= ' ' || c > '~' || c == '"' || c == ';'; })) {
      throw refusal("has a character that no case's name has; give each pattern and each comment a line of its own");
    }
    if (line.find(',') != std::string::npos && line.find('{') == std::string::npos) {
      throw refusal("has a comma; a line is only a pattern, with no status");
    }
    if (std::string cause; set.Add(line, &cause) < 0) throw refusal("is not a regular expression: " + cause);
    line_numbers_.push_back(number);
  }
  if (line_numbers_.empty()) return;
  if (!set.Compile()) throw UsageError(file + ": the patterns need more than the limit of 256 MiB");
  compiled_ = std::make_shared<const Compiled>(Compiled{std::move(set)});
}

std::optional<std::string> PatternList::find(std::string_view name) const {
  std::vector<int> matches;
  if (!compiled_ || !compiled_->set.Match(name, &matches)) return std::nullopt;
  return fmt::format("{}:{}", file_, line_numbers_[std::ranges::min(matches)]);
}

}  // namespace coopcheck
