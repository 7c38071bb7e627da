#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace coopcheck {

// In the order of Vulkan's properties.
enum class FloatControl : uint8_t { special_values, denorm_preserve, denorm_flush, round_to_even, round_to_zero };

struct FloatControlInfo {
  FloatControl control;
  std::string_view name;  // Of its execution mode and its capability.
  uint32_t execution_mode;
  uint32_t capability;
};

inline constexpr std::array<FloatControlInfo, 5> float_controls{{
    {FloatControl::special_values, "SignedZeroInfNanPreserve", 4461, 4466},
    {FloatControl::denorm_preserve, "DenormPreserve", 4459, 4464},
    {FloatControl::denorm_flush, "DenormFlushToZero", 4460, 4465},
    {FloatControl::round_to_even, "RoundingModeRTE", 4462, 4467},
    {FloatControl::round_to_zero, "RoundingModeRTZ", 4463, 4468},
}};
inline constexpr std::array<uint32_t, 3> float_control_widths{16, 32, 64};

constexpr const FloatControlInfo& info_of(FloatControl control) {
  return float_controls.at(static_cast<size_t>(control));
}

// Such as "shaderDenormPreserveFloat16".
inline std::string property_name(FloatControl control, uint32_t bits) {
  return std::string("shader").append(info_of(control).name).append("Float").append(std::to_string(bits));
}

// A bit for each control and width, in the order of the members of VkPhysicalDeviceFloatControlsProperties.
constexpr uint32_t float_control_bit(FloatControl control, uint32_t bits) {
  return 1U << ((3 * static_cast<uint32_t>(control)) + (bits / 32));
}

}  // namespace coopcheck
