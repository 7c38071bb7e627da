#include "framework/shader/sources.hpp"

#include <map>

namespace coopcheck {

std::optional<std::string_view> shader_source(std::string_view path) {
  static const std::map<std::string_view, std::string_view> sources{
#include "shaders.inc"
  };
  const auto found = sources.find(path);
  if (found == sources.end()) return std::nullopt;
  return found->second;
}

}  // namespace coopcheck
