#include "framework/select/case_list.hpp"

#include <fmt/format.h>

#include "framework/files/list_file.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {

CaseList read_case_list(const std::string& file) {
  if (file.empty()) return {};
  CaseList names;
  size_t number = 0;
  for (std::string& line : read_list(file)) {
    ++number;
    if (is_blank_or_comment(line)) continue;
    if (line.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_./") != std::string::npos) {
      throw UsageError(
          fmt::format("{}:{}: {:.200?} has a character that no case's name has; a line is one exact name, "
                      "with no pattern, status or comment",
                      file, number, line));
    }
    names.emplace(std::move(line), number);
  }
  if (names.empty()) throw UsageError(file + ": the case list names no case");
  return names;
}

}  // namespace coopcheck
