#pragma once

#include "framework/model/device/capabilities.hpp"
#include "framework/model/pipeline.hpp"
#include "framework/shader/module_info.hpp"

// From a pipeline key to a module that a driver may see. A failure throws SuiteError.
namespace coopcheck {

// Compiles or assembles the pipeline's shader, and optimizes it if the key says so.
Spirv translate(const Pipeline& pipeline);

// Validates the module, as it is and as specialized.
ModuleInfo inspect_specialized(const Spirv& module, const Pipeline& pipeline, bool scalar_block_layout);

// The same, and checks it against the device.
ModuleInfo admit(const Spirv& module, const Pipeline& pipeline, const Capabilities& device);

}  // namespace coopcheck
