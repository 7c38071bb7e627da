#include "framework/model/device/component.hpp"

#include <bit>

namespace coopcheck {
namespace {

struct Description {
  std::string_view name;
  uint32_t bytes;
  uint32_t vulkan_value;
  std::string_view vulkan_name;
};

// In the order of Component.
constexpr std::array<Description, all_components.size()> descriptions{{
    {"f16", 2, 0, "VK_COMPONENT_TYPE_FLOAT16_KHR"},
    {"f32", 4, 1, "VK_COMPONENT_TYPE_FLOAT32_KHR"},
    {"f64", 8, 2, "VK_COMPONENT_TYPE_FLOAT64_KHR"},
    {"bf16", 2, 1000141000, "VK_COMPONENT_TYPE_BFLOAT16_KHR"},
    {"e4m3", 1, 1000491002, "VK_COMPONENT_TYPE_FLOAT8_E4M3_EXT"},
    {"e5m2", 1, 1000491003, "VK_COMPONENT_TYPE_FLOAT8_E5M2_EXT"},
    {"s8", 1, 3, "VK_COMPONENT_TYPE_SINT8_KHR"},
    {"s16", 2, 4, "VK_COMPONENT_TYPE_SINT16_KHR"},
    {"s32", 4, 5, "VK_COMPONENT_TYPE_SINT32_KHR"},
    {"s64", 8, 6, "VK_COMPONENT_TYPE_SINT64_KHR"},
    {"u8", 1, 7, "VK_COMPONENT_TYPE_UINT8_KHR"},
    {"u16", 2, 8, "VK_COMPONENT_TYPE_UINT16_KHR"},
    {"u32", 4, 9, "VK_COMPONENT_TYPE_UINT32_KHR"},
    {"u64", 8, 10, "VK_COMPONENT_TYPE_UINT64_KHR"},
}};

const Description& describe(Component type) { return descriptions[static_cast<size_t>(type)]; }

}  // namespace

std::string_view name_of(Component type) { return describe(type).name; }
uint32_t bytes_of(Component type) { return describe(type).bytes; }
uint32_t vulkan_value_of(Component type) { return describe(type).vulkan_value; }
std::string_view vulkan_name_of(Component type) { return describe(type).vulkan_name; }

Component integer_component(uint32_t bytes, bool is_signed) {
  const Component narrowest = is_signed ? Component::s8 : Component::u8;
  return all_components.at(static_cast<size_t>(narrowest) + static_cast<size_t>(std::countr_zero(bytes)));
}

std::optional<Component> component_from_vulkan(uint32_t value) {
  for (const Component type : all_components) {
    if (vulkan_value_of(type) == value) return type;
  }
  return std::nullopt;
}

}  // namespace coopcheck
