#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace coopcheck {

// The pieces between separators. There is always at least one, and they point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);  // Of ASCII letters only.
std::string without_digits(std::string text);

// Makes a driver's text fit for a terminal or a document: valid UTF-8 in which control characters, invisible
// characters and invalid bytes are spelled out, such as \x1b. Newlines and tabs stay.
std::string printable(std::string_view text);
// The same on one line. The ASCII punctuation in `reserved` is spelled out too.
std::string printable_line(std::string_view text, std::string_view reserved = "");
// printable(), of no more than the first `max_bytes`.
std::string clipped(std::string_view text, size_t max_bytes);

// Whether the text needs no quoting in a shell or a link.
bool is_plain_word(std::string_view text);

// `printable` is for a command that a person pastes: it stays on one line, and may need bash. `posix` suits any sh.
enum class Quoting : uint8_t { printable, posix };
std::string shell_word(std::string_view text, Quoting quoting = Quoting::printable);

// "1 case", "2 cases".
std::string counted(uint64_t count, std::string_view noun);

}  // namespace coopcheck
