#include "framework/files/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace coopcheck {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (true) {
    const size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  const size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string without_digits(std::string text) {
  std::erase_if(text, [](char c) { return c >= '0' && c <= '9'; });
  return text;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  // fmt knows what is printable. It writes a string literal, whose quotes and harmless escapes are undone here.
  const std::string literal = fmt::format("{:?}", text);
  std::string result;
  result.reserve(literal.size());
  for (size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] != '\\') {
      result += literal[i];
      continue;
    }
    switch (const char escaped = literal[++i]) {
      case 'n': result += '\n'; break;
      case 't': result += '\t'; break;
      case '"':
      case '\\': result += escaped; break;
      default: result.append({'\\', escaped});
    }
  }
  return result;
}

std::string printable_line(std::string_view text, std::string_view reserved) {
  std::string line;
  for (const char c : printable(text)) {
    if (c == '\n' || c == '\t' || reserved.find(c) != std::string_view::npos) {
      line += fmt::format("\\x{:02x}", static_cast<unsigned>(c));
    } else {
      line += c;
    }
  }
  return line;
}

std::string clipped(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return printable(text);
  constexpr unsigned top_bits = 0xc0;
  constexpr unsigned utf8_continuation = 0x80;
  while (max_bytes > 0 && (static_cast<unsigned char>(text[max_bytes]) & top_bits) == utf8_continuation) --max_bytes;
  return printable(text.substr(0, max_bytes)) + " ...";
}

bool is_plain_word(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("_-./:+,@").find(c) != std::string_view::npos;
  });
}

std::string shell_word(std::string_view text, Quoting quoting) {
  if (is_plain_word(text)) return std::string(text);
  // Dollar quotes can spell any byte in printable characters. Octal, unlike hex, ends after a fixed number of digits.
  const bool spells_out = quoting == Quoting::printable && printable_line(text, "'") != text;
  std::string word = spells_out ? "$'" : "'";
  for (const char c : text) {
    if (spells_out && c != ' ' && !is_plain_word({&c, 1})) {
      word += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    } else {
      word += c == '\'' ? std::string_view(R"('\'')") : std::string_view(&c, 1);
    }
  }
  return word + "'";
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace coopcheck
