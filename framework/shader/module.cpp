#include "framework/shader/module.hpp"

#include "framework/model/errors.hpp"
#include "framework/shader/admission.hpp"
#include "framework/shader/glsl.hpp"
#include "framework/shader/rewrite/rewrite.hpp"
#include "framework/shader/sources.hpp"

namespace coopcheck {

Spirv translate(const Pipeline& pipeline) {
  const auto text = shader_source(pipeline.shader);
  if (!text) throw SuiteError("there is no shader shaders/" + pipeline.shader);
  require_known_switches(pipeline);
  const auto translator = pipeline.shader.ends_with(".spvasm") ? assemble : compile_glsl;
  const Spirv module = rewritten(translator(*text, pipeline.defines, pipeline.spirv_minor_version), pipeline);
  return pipeline.optimize ? optimized(module) : module;
}

ModuleInfo inspect_specialized(const Spirv& module, const Pipeline& pipeline, bool scalar_block_layout) {
  validate(module, scalar_block_layout);
  ModuleInfo info = inspect_module(module);
  if (info.has_specialization_constants) {
    const Spirv frozen = specialized(module, pipeline.specialization);
    validate(frozen, scalar_block_layout);
    info = inspect_module(frozen);
  }
  return info;
}

ModuleInfo admit(const Spirv& module, const Pipeline& pipeline, const Capabilities& device) {
  ModuleInfo info = inspect_specialized(module, pipeline, device.has(Feature::scalar_block_layout));
  check_against_device(info, pipeline, device);
  return info;
}

}  // namespace coopcheck
