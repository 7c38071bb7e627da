#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace coopcheck {

// The type of a matrix element. It is a run-time value, so that no case is a template.
enum class Component : uint8_t { f16, f32, f64, bf16, e4m3, e5m2, s8, s16, s32, s64, u8, u16, u32, u64 };

inline constexpr std::array all_components{
    Component::f16, Component::f32, Component::f64, Component::bf16, Component::e4m3, Component::e5m2, Component::s8,
    Component::s16, Component::s32, Component::s64, Component::u8,   Component::u16,  Component::u32,  Component::u64};

std::string_view name_of(Component type);
uint32_t bytes_of(Component type);
inline uint32_t bits_of(Component type) { return 8 * bytes_of(type); }

inline bool is_float(Component type) { return type < Component::s8; }
inline bool is_integer(Component type) { return !is_float(type); }
inline bool is_signed_integer(Component type) { return type >= Component::s8 && type <= Component::s64; }
inline bool is_float8(Component type) { return type == Component::e4m3 || type == Component::e5m2; }
// bf16 and fp8 matrices may be moved, converted and multiplied together, but have no element-wise arithmetic.
inline bool has_arithmetic(Component type) { return type != Component::bf16 && !is_float8(type); }

// `bytes` is 1, 2, 4 or 8.
Component integer_component(uint32_t bytes, bool is_signed);

// The value and the name in VkComponentTypeKHR. Extensions add values, so one may be unknown.
uint32_t vulkan_value_of(Component type);
std::string_view vulkan_name_of(Component type);
std::optional<Component> component_from_vulkan(uint32_t value);

}  // namespace coopcheck
