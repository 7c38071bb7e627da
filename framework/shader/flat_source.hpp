#pragma once

#include "framework/model/pipeline.hpp"
#include "framework/shader/spirv_tools.hpp"

namespace coopcheck {

struct FlatSource {
  std::string text;
  bool is_glsl = false;  // Otherwise it is SPIR-V assembly.
};

// The source of `module` as one file, with no macro, include or form that the pipeline does not use. It is GLSL if
// glslang makes this very module of it: so not for 64-bit matrices, after spirv-opt, or after an edit.
// `own`, unless it is empty, stands in for the pipeline's shader.
FlatSource flat_source(const Pipeline& pipeline, const Spirv& module, const std::string& own = "");

}  // namespace coopcheck
