#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace coopcheck {

// The lines of a list that a user keeps, such as a baseline, in UTF-8 and without the spaces around them. Element i
// is line i + 1. The file is UTF-8, or UTF-16 with a byte-order mark.
std::vector<std::string> read_list(const std::filesystem::path& path);

inline bool is_blank_or_comment(std::string_view line) { return line.empty() || line.starts_with('#'); }

}  // namespace coopcheck
