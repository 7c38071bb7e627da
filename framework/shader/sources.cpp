#include "framework/shader/sources.hpp"

#include <algorithm>
#include <cctype>

#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

// GLSL includes "path", and assembly ${path}.
void add_sources_named_in(std::string_view text, ShaderSources& sources) {
  for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = text.find_first_of("\"{}", start);
    const auto found = all_shader_sources().find(text.substr(start, end - start));
    if (found != all_shader_sources().end() && sources.insert(*found).second) {
      add_sources_named_in(found->second, sources);
    }
  }
}

bool uses_word(std::string_view text, std::string_view word) {
  const auto is_letter = [&](size_t at) {
    return at < text.size() && (std::isalnum(text[at]) != 0 || text[at] == '_');
  };
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const size_t line = text.rfind('\n', at) + 1;
    const bool in_comment = text[line] == ';' || text.find("//", line) < at;
    if (!in_comment && !is_letter(at - 1) && !is_letter(at + word.size())) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string_view> shader_source(std::string_view path) {
  const auto found = all_shader_sources().find(path);
  if (found == all_shader_sources().end()) return std::nullopt;
  return found->second;
}

ShaderSources sources_of(const Pipeline& pipeline) {
  ShaderSources sources;
  add_sources_named_in(pipeline.shader, sources);
  for (const auto& [name, value] : pipeline.defines) add_sources_named_in(value, sources);
  return sources;
}

std::string define_lines(const std::map<std::string, std::string>& defines) {
  std::string lines;
  for (const auto& [name, value] : defines) {
    lines.append("#define ").append(name).append(" ");
    for (const char letter : value) lines.append(letter == '\n' ? " \\" : "").push_back(letter);
    lines.push_back('\n');
  }
  return lines;
}

void require_known_switches(const Pipeline& pipeline) {
  const ShaderSources sources = sources_of(pipeline);
  for (const auto& define : pipeline.defines) {
    const auto uses = [&](const auto& source) { return uses_word(source.second, define.first); };
    if (define.second.empty() && std::ranges::none_of(sources, uses)) {
      throw SuiteError("shaders/" + pipeline.shader + " has no form " + define.first);
    }
  }
}

}  // namespace coopcheck
