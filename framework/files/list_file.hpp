#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace coopcheck {

// A file that a user saved, in UTF-8. It is UTF-8, or UTF-16 with a byte-order mark.
std::string read_text_file(const std::filesystem::path& path, size_t max_bytes);

// The lines of a list that a user keeps, such as a baseline, without the spaces around them, and up to the last that
// is not blank. Element i is line i + 1.
std::vector<std::string> read_list(const std::filesystem::path& path);

// The same for comma-separated values. What a spreadsheet adds is undone: quotes, semicolons or tabs, and empty cells.
std::vector<std::string> read_table(const std::filesystem::path& path);

inline bool is_blank_or_comment(std::string_view line) { return line.empty() || line.starts_with('#'); }

}  // namespace coopcheck
