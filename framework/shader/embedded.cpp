#include "framework/shader/sources.hpp"

namespace coopcheck {

const ShaderSources& all_shader_sources() {
  static const ShaderSources sources{
#include "shaders.inc"
  };
  return sources;
}

}  // namespace coopcheck
