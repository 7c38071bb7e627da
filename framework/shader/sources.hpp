#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "framework/model/pipeline.hpp"

namespace coopcheck {

// The text of each file under shaders/ by its path, as embedded at build time.
using ShaderSources = std::map<std::string_view, std::string_view>;
const ShaderSources& all_shader_sources();
std::optional<std::string_view> shader_source(std::string_view path);
// The pipeline's shader, and all that it or its macros include.
ShaderSources sources_of(const Pipeline& pipeline);
// The macros as lines of GLSL.
std::string define_lines(const std::map<std::string, std::string>& defines);
// Throws SuiteError if the pipeline has a switch that its shader never uses, and so would silently test another form.
void require_known_switches(const Pipeline& pipeline);

}  // namespace coopcheck
