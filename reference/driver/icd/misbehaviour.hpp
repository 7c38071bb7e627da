#pragma once

#include <vulkan/vulkan_core.h>

#include <optional>
#include <string_view>

// COOPCHECK_MISBEHAVE makes any command crash, hang or fail, whatever its arguments. See docs/reference-driver.md.
namespace coopcheck::driver {

// Does what is planted in this call. Gives the result if the command is to return without doing its work.
// Throws UsageError if the variable makes no sense.
std::optional<VkResult> misbehave(std::string_view command);
// A number of the current call, scaled by what is planted in that call.
uint64_t as_planted(uint64_t number);

}  // namespace coopcheck::driver
