#pragma once

#include <filesystem>
#include <functional>

#include "framework/shader/spirv_tools.hpp"

namespace coopcheck {

// Compiles a compute shader with glslang. #include names a path under shaders/. A failure throws SuiteError.
Spirv compile_glsl(std::string_view text, const std::map<std::string, std::string>& defines, uint32_t minor_version);
std::string preprocess_glsl(std::string_view text, const std::map<std::string, std::string>& defines,
                            uint32_t minor_version);

struct UsersGlsl {
  std::string path;
  std::vector<std::string> include_folders;  // After that of the file that includes.
  std::function<std::string(const std::filesystem::path&)> read;
};
// The same for a file on disk. The module says which line each instruction is from.
Spirv compile_users_glsl(const UsersGlsl& shader, const std::map<std::string, std::string>& defines);

}  // namespace coopcheck
