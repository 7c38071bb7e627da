#include "framework/files/list_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/files/text.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";
constexpr std::string_view little_endian_mark = "\xff\xfe";
constexpr std::string_view big_endian_mark = "\xfe\xff";

std::string from_utf16(std::string_view bytes, const std::filesystem::path& path) {
  const size_t high = bytes.starts_with(big_endian_mark) ? 0 : 1;
  std::u16string units;
  for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
    units +=
        static_cast<char16_t>(static_cast<uint8_t>(bytes[i + high]) * 256 + static_cast<uint8_t>(bytes[i + 1 - high]));
  }
  if (bytes.size() % 2 != 0) throw UsageError(path.string() + ": the file ends inside a UTF-16 character");
  try {
    // A path is the standard library's one converter between encodings that is not deprecated.
    const std::u8string text = std::filesystem::path(units).u8string();
    return {text.begin(), text.end()};
  } catch (const std::system_error&) {
    throw UsageError(path.string() + ": the file starts as UTF-16, but is not valid UTF-16");
  }
}

// The cells without their quotes, with commas between them, and without the empty ones at the end.
std::string plain_row(std::string_view line, char separator) {
  std::string row;
  bool is_quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"' && is_quoted && line.substr(i).starts_with("\"\"")) {
      row += line[i++];
    } else if (line[i] == '"' && (is_quoted || row.empty() || trimmed(row).ends_with(','))) {
      is_quoted = !is_quoted;
    } else {
      row += line[i] == separator && !is_quoted ? ',' : line[i];
    }
  }
  return std::string(trimmed(row.erase(row.find_last_not_of(", ") + 1)));
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, size_t max_bytes) {
  std::string text = read_file(path, max_bytes);
  if (text.starts_with(little_endian_mark) || text.starts_with(big_endian_mark)) text = from_utf16(text, path);
  return text.erase(0, text.starts_with(utf8_mark) ? utf8_mark.size() : 0);
}

std::vector<std::string> read_list(const std::filesystem::path& path) {
  std::string text = read_text_file(path, 64 * mebibyte);
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  // A line may end in LF, CRLF or a bare CR.
  for (size_t i = 0; i < text.size(); ++i) text[i] = text[i] == '\r' && text[i + 1] != '\n' ? '\n' : text[i];
  // A line costs much more memory than a short one takes of the file.
  constexpr std::ptrdiff_t most_lines = 1000000;
  if (std::ranges::count(text, '\n') >= most_lines) {
    throw UsageError(fmt::format("{}: the list is longer than the limit of {} lines", path.string(), most_lines));
  }

  std::vector<std::string> lines;
  for (std::string_view line : split(text, '\n')) {
    // Joining two files leaves a mark in the middle.
    if (line.starts_with(utf8_mark)) line.remove_prefix(utf8_mark.size());
    line = trimmed(line);
    if (line.find('\0') != std::string_view::npos) {
      throw UsageError(
          fmt::format("{}:{}: the line holds a NUL byte; save the file as UTF-8", path.string(), lines.size() + 1));
    }
    lines.emplace_back(line);
  }
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::vector<std::string> read_table(const std::filesystem::path& path) {
  std::vector<std::string> lines = read_list(path);
  char separator = ',';
  for (const std::string& line : lines) {
    const size_t at = line.find_first_of(",;\t");
    if (at == std::string::npos || line.starts_with('#') || line.starts_with("\"#")) continue;
    separator = line[at];
    break;
  }
  // A spreadsheet gives every row the same cells. In any other file, a comment's punctuation is its own.
  const bool is_grid =
      std::ranges::all_of(lines, [&](const std::string& line) { return line.find(separator) != std::string::npos; });
  for (std::string& line : lines) {
    if (is_grid || separator != ',' || !line.starts_with('#')) line = plain_row(line, separator);
  }
  if (!lines.empty() && lines.front().starts_with("sep=")) lines.front().clear();  // A hint for Excel.
  return lines;
}

}  // namespace coopcheck
