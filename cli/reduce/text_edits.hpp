// The ways to make a shader's text shorter by one step. Few of them leave it valid: the caller finds out which.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace coopcheck {

struct TextEdit {
  size_t begin = 0;
  size_t end = 0;
  std::string with;
  std::function<void(std::string&)> then;  // A change to the rest of the text, if one goes with it.

  [[nodiscard]] std::string applied_to(std::string text) const;
};

using EditFinder = std::vector<TextEdit> (*)(const std::string& text);

// Runs of statements or declarations go, or a block takes the place of its branch or loop. In assembly, lines go.
std::vector<TextEdit> statement_edits(const std::string& text);

// Of GLSL: a term goes, an argument takes the place of its call, or a value becomes a small number.
std::vector<TextEdit> expression_edits(const std::string& text);

// Of assembly: an operand takes the place of its instruction, or a branch goes one way.
std::vector<TextEdit> instruction_edits(const std::string& text);

}  // namespace coopcheck
