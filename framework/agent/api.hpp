#pragma once

#include <volk.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "framework/model/device/vulkan_additions.hpp"

namespace coopcheck {

struct DeviceLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The driver would not create a valid pipeline.
struct PipelineRefused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string result_name(VkResult result);
// Throws DeviceLost, or for any other failure SuiteError: running out of memory breaks no rule.
void require_success(VkResult result, std::string_view call);

}  // namespace coopcheck
