#pragma once

#include "framework/agent/device_queries.hpp"
#include "framework/agent/logical_device.hpp"

namespace coopcheck {

bool can_describe_code(const DeviceHandle& device);

// The pipeline and its device must have been created for this.
protocol::CompiledCode compiled_code_of(const LogicalDevice& device, VkPipeline pipeline);

}  // namespace coopcheck
