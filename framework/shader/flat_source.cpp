#include "framework/shader/flat_source.hpp"

#include <re2/re2.h>

#include "framework/model/errors.hpp"
#include "framework/shader/glsl.hpp"
#include "framework/shader/sources.hpp"

namespace coopcheck {
namespace {

// A macro leaves all of its statements on one line. This gives each a line, and indents it.
class Printer {
 public:
  void add_line(std::string_view line) {
    if (line.starts_with('#')) {
      end_line();
      line_ = line;
      return end_line();
    }
    for (size_t i = 0; i < line.size(); ++i) add(line[i], line.substr(i + 1));
    if (!line_.empty()) line_ += ' ';
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add(char c, std::string_view rest) {
    if (c == ' ' && (line_.empty() || line_.back() == ' ')) return;
    if (c == '}') {
      end_line();
      depth_ -= depth_ > 0 ? 1 : 0;
    }
    line_ += c;
    parentheses_ += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    static const RE2 goes_on(R"(^ *([;,]|else\b|\w+;))");
    const bool ends_block = c == '}' && !RE2::PartialMatch(rest, goes_on);
    if (c == '{' || ends_block || (c == ';' && parentheses_ == 0)) end_line();
    if (c == '{') ++depth_;
  }

  void end_line() {
    if (line_.empty()) return;
    text_.append(2 * depth_, ' ').append(line_, 0, line_.find_last_not_of(' ') + 1).push_back('\n');
    line_.clear();
  }

  std::string text_;
  std::string line_;
  size_t depth_ = 0;
  int parentheses_ = 0;
};

std::string flat_glsl(std::string_view source, const Pipeline& pipeline) {
  std::string text = preprocess_glsl(source, pipeline.defines, pipeline.spirv_minor_version);
  RE2::GlobalReplace(&text, R"((?m)^ *#(line|version|extension GL_GOOGLE_).*$)", "");
  // The preprocessor puts spaces around all that is not a word.
  RE2::GlobalReplace(&text, R"(coopmat *< *([^>]*?) *> *(\(?))", R"(coopmat<\1> \2)");
  RE2::GlobalReplace(&text, R"((coopmat<[^>]*>) \()", R"(\1()");
  // The cases give these as numbers.
  for (const auto& [number, name] : {std::pair("3", "gl_ScopeSubgroup"), std::pair("2", "gl_ScopeWorkgroup")})
    RE2::GlobalReplace(&text, std::string("(coopmat<[^,>]*, *)") + number + " *,", std::string("\\1") + name + ",");
  for (const auto& [number, name] : {std::pair("0", "A"), std::pair("1", "B"), std::pair("2", "Accumulator")})
    RE2::GlobalReplace(&text, std::string("(coopmat<[^>]*, *)") + number + ">",
                       std::string("\\1gl_MatrixUse") + name + ">");

  Printer printer;
  printer.add_line("#version 460");
  static const RE2 next_line(R"( *(.*)\n)");
  std::string_view rest = text += '\n';
  for (std::string_view line; RE2::Consume(&rest, next_line, &line);) printer.add_line(line);
  return printer.text();
}

}  // namespace

FlatSource flat_source(const Pipeline& pipeline, const Spirv& module, const std::string& own) {
  const auto source = shader_source(pipeline.shader);
  try {
    std::string text = own.empty() && source && pipeline.shader.ends_with(".comp") ? flat_glsl(*source, pipeline) : own;
    if (!text.empty() && compile_glsl(text, {}, pipeline.spirv_minor_version) == module) return {std::move(text), true};
  } catch (const SuiteError&) {
    return {disassemble(module)};
  }
  return {disassemble(module)};
}

}  // namespace coopcheck
