#pragma once

#include <map>
#include <string>

namespace coopcheck {

// The names in a file of one exact name a line, each with the number of its first line.
using CaseList = std::map<std::string, size_t, std::less<>>;

// With no file, it is empty. Throws UsageError, with the file, line and cause.
CaseList read_case_list(const std::string& file);

}  // namespace coopcheck
