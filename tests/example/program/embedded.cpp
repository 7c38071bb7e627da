// Takes the place of framework/shader/embedded.cpp, as if the example's shader were under shaders/.
#include "framework/shader/sources.hpp"

namespace coopcheck {

const ShaderSources& all_shader_sources() {
  static const ShaderSources sources{
#include "example.inc"
#include "support.inc"
  };
  return sources;
}

}  // namespace coopcheck
