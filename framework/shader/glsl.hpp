#pragma once

#include "framework/shader/spirv_tools.hpp"

namespace coopcheck {

// Compiles a compute shader with glslang. #include names a path under shaders/. A failure throws SuiteError.
Spirv compile_glsl(std::string_view text, const std::map<std::string, std::string>& defines, uint32_t minor_version);

}  // namespace coopcheck
