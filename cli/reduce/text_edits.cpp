#include "cli/reduce/text_edits.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <span>

#include "framework/files/text.hpp"

namespace coopcheck {
namespace {

using Piece = std::string_view;  // Of the text.
using Pieces = std::span<const Piece>;

class Collector {
 public:
  explicit Collector(const std::string& text) : start_(text.data()) {}

  TextEdit& replace(Piece first, Piece last, std::string_view with = "") {
    return edits.emplace_back(TextEdit{static_cast<size_t>(first.data() - start_),
                                       static_cast<size_t>(last.data() - start_) + last.size(), std::string(with)});
  }

  std::vector<TextEdit> edits;

 private:
  const char* start_;
};

Piece joined(Piece first, Piece last) { return {std::to_address(first.begin()), std::to_address(last.end())}; }

// With their newlines.
std::vector<Piece> lines_of(const std::string& text) {
  std::vector<Piece> lines = split(text, '\n');
  for (size_t i = 0; i + 1 < lines.size(); ++i) lines[i] = {lines[i].data(), lines[i].size() + 1};
  return lines;
}

ptrdiff_t opened_by(Piece line) { return std::ranges::count(line, '{') - std::ranges::count(line, '}'); }

void add_statement_edits(Pieces lines, Collector& found) {
  std::vector<Piece> statements;
  for (size_t first = 0, end = 0; first < lines.size(); first = end) {
    size_t body = first + 1;
    std::vector<Pieces> bodies;
    ptrdiff_t depth = 0;
    do {
      const Piece line = lines[end++];
      if (depth == 1 && trimmed(line).starts_with('}')) {
        bodies.push_back(lines.subspan(body, end - 1 - body));
        body = end;
      }
      depth += opened_by(line);
    } while (depth > 0 && end < lines.size());
    statements.push_back(joined(lines[first], lines[end - 1]));
    for (const Pieces inner : bodies) {
      if (inner.empty()) continue;
      found.replace(statements.back(), statements.back(), joined(inner.front(), inner.back()));
      add_statement_edits(inner, found);
    }
  }
  for (size_t length = statements.size(); length > 0; length /= 2) {
    for (size_t end = statements.size(); end >= length; end -= length)
      found.replace(statements[end - length], statements[end - 1]);
  }
}

// Words, numbers and operators. Brackets are one piece with all that they hold.
std::vector<Piece> pieces_of(Piece text) {
  static const RE2 token(R"(\s*([0-9][\w.]*|\w+|[-+*/%&|^<>=!]+|\S))");
  std::vector<Piece> pieces;
  int depth = 0;
  for (Piece next; RE2::Consume(&text, token, &next);) {
    if (depth > 0) {
      pieces.back() = joined(pieces.back(), next);
    } else {
      pieces.push_back(next);
    }
    depth += static_cast<int>(next == "(" || next == "[") - static_cast<int>(next == ")" || next == "]");
  }
  return pieces;
}

bool is_bracket(Piece piece) { return piece.size() > 1 && (piece.front() == '(' || piece.front() == '['); }
bool is_word(Piece piece) {
  return std::isalnum(static_cast<unsigned char>(piece.front())) != 0 || piece.front() == '_';
}
bool is_operator(Piece piece) { return piece.find_first_of("-+*/%&|^<>=!?,") == 0; }

// Such as `a`, `(a + b)` or `f(a)[i].m`.
size_t end_of_operand(Pieces pieces, size_t at) {
  for (++at; at < pieces.size() && (is_bracket(pieces[at]) || pieces[at] == "." || pieces[at - 1] == ".");) ++at;
  return at;
}

void add_number_edits(Piece number, Collector& found) {
  uint64_t value = 0;
  Piece digits;
  if (!RE2::FullMatch(number, R"((([1-9]\d*))u?)", &digits, &value)) return;
  for (const uint64_t smaller : {uint64_t{0}, uint64_t{1}, value / 2})
    found.replace(digits, digits, std::to_string(smaller));
}

// Each argument in place of the whole call.
void add_argument_edits(Piece call, Piece arguments, Collector& found) {
  std::optional<Piece> argument;
  for (const Piece each : pieces_of(arguments)) {
    if (each == "," && argument) found.replace(call, call, *argument);
    argument = each == "," ? std::nullopt : std::optional(joined(argument.value_or(each), each));
  }
  if (argument) found.replace(call, call, *argument);
}

void add_expression_edits(Piece text, bool is_nested, Collector& found) {
  const std::vector<Piece> pieces = pieces_of(text);
  for (size_t at = 0, end = 0; at < pieces.size(); at = end) {
    end = at + 1;
    if (!is_word(pieces[at]) && !is_bracket(pieces[at])) {
      if (is_operator(pieces[at])) found.replace(pieces[at], pieces[at]);
      continue;
    }
    end = end_of_operand(pieces, at);
    const Piece operand = joined(pieces[at], pieces[end - 1]);
    const bool follows_operator = at > 0 && is_operator(pieces[at - 1]);
    found.replace(operand, operand);
    if (follows_operator) found.replace(pieces[at - 1], operand);
    if (end < pieces.size() && is_operator(pieces[end])) found.replace(operand, pieces[end]);
    if (is_nested || follows_operator) {
      for (const char* number : {"0", "1"}) found.replace(operand, operand, number);
    }
    add_number_edits(operand, found);
    for (const Piece bracket : Pieces(pieces).subspan(at, end - at)) {
      if (!is_bracket(bracket)) continue;
      const Piece inside = bracket.substr(1, bracket.size() - 2);
      found.replace(bracket, bracket);
      add_argument_edits(operand, inside, found);
      add_expression_edits(inside, true, found);
    }
  }
}

}  // namespace

std::string TextEdit::applied_to(std::string text) const {
  text.replace(begin, end - begin, with);
  if (then) then(text);
  return text;
}

std::vector<TextEdit> statement_edits(const std::string& text) {
  Collector found(text);
  add_statement_edits(lines_of(text), found);
  return std::move(found.edits);
}

std::vector<TextEdit> expression_edits(const std::string& text) {
  // Types and interfaces stay as they are.
  static const RE2 fixed(R"(^\s*(#|layout|spirv_))");
  static const RE2 type(R"((coopmat<[^>]*>))");
  std::string masked = text;
  Piece rest = text;
  for (Piece each; RE2::FindAndConsume(&rest, type, &each);) {
    masked.replace(each.data() - text.data(), each.size(), each.size(), '_');
  }
  Collector found(masked);
  for (const Piece line : lines_of(masked)) {
    if (!RE2::PartialMatch(line, fixed)) add_expression_edits(line, false, found);
  }
  // What an edit keeps comes from the text itself.
  for (TextEdit& edit : found.edits) {
    const size_t kept = edit.with.empty() ? std::string::npos : masked.find(edit.with, edit.begin);
    if (kept < edit.end) edit.with = text.substr(kept, edit.with.size());
  }
  return std::move(found.edits);
}

std::vector<TextEdit> instruction_edits(const std::string& text) {
  static const RE2 result_of(R"(\s*(%\w+) = Op\w+ %\w+( .*)\n)");
  static const RE2 branch(R"(\s*OpBranchConditional %\w+ (%\w+) (%\w+).*\n)");
  static const RE2 id(R"((%\w+))");
  Collector found(text);
  const std::vector<Piece> lines = lines_of(text);
  for (size_t i = 1; i < lines.size(); ++i) {
    std::string result;
    std::string other;
    if (Piece operands; RE2::FullMatch(lines[i], result_of, &result, &operands)) {
      while (RE2::FindAndConsume(&operands, id, &other)) {
        found.replace(lines[i], lines[i]).then = [=](std::string& rest) {
          RE2::GlobalReplace(&rest, result + R"(\b)", other);
        };
      }
    } else if (RE2::FullMatch(lines[i], branch, &result, &other)) {
      const Piece first = lines[i - 1].find("OpSelectionMerge") != Piece::npos ? lines[i - 1] : lines[i];
      for (const std::string& target : {result, other}) found.replace(first, lines[i], "OpBranch " + target + "\n");
    }
  }
  return std::move(found.edits);
}

}  // namespace coopcheck
