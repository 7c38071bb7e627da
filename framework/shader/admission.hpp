#pragma once

#include "framework/model/device/capabilities.hpp"
#include "framework/model/pipeline.hpp"
#include "framework/shader/module_info.hpp"

namespace coopcheck {

// SPIR-V 1.6 implies the flag that allows it.
bool subgroup_size_may_vary(const Pipeline& pipeline);

// Throws SuiteError if the module asks for anything that the device does not advertise. Drivers need not check this,
// and one that is given an unadvertised type may hang the GPU.
void check_against_device(const ModuleInfo& module, const Pipeline& pipeline, const Capabilities& device);

}  // namespace coopcheck
