#pragma once

#include <optional>
#include <string_view>

namespace coopcheck {

// The text of a file under shaders/, as embedded at build time.
std::optional<std::string_view> shader_source(std::string_view path);

}  // namespace coopcheck
