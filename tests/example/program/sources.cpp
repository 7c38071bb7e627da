// Takes the place of framework/shader/sources.cpp, as if the example's shader were under shaders/.
#include "framework/shader/sources.hpp"

#include <map>

namespace coopcheck {

std::optional<std::string_view> shader_source(std::string_view path) {
  static const std::map<std::string_view, std::string_view> sources{
#include "example.inc"
#include "support.inc"
  };
  const auto found = sources.find(path);
  return found == sources.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace coopcheck
