#include "framework/agent/compiled_code.hpp"

namespace coopcheck {
namespace {

constexpr size_t most_text_bytes = size_t{4} << 20U;

std::string value_of(const VkPipelineExecutableStatisticKHR& statistic) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR: return statistic.value.b32 != 0 ? "true" : "false";
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR: return std::to_string(statistic.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR: return std::to_string(statistic.value.u64);
    default: return std::to_string(statistic.value.f64);
  }
}

std::string statistics_of(const LogicalDevice& device, const VkPipelineExecutableInfoKHR& executable) {
  const auto list = [&](auto... array) {
    return device.vk().vkGetPipelineExecutableStatisticsKHR(device.handle(), &executable, array...);
  };
  const VkPipelineExecutableStatisticKHR blank{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
  std::string text;
  for (const auto& each : listed("vkGetPipelineExecutableStatisticsKHR", list, blank)) {
    text += text_of(each.name) + ": " + value_of(each) + "\n";
  }
  return text;
}

std::string disassembly_of(const LogicalDevice& device, const VkPipelineExecutableInfoKHR& executable) {
  constexpr const char* call = "vkGetPipelineExecutableInternalRepresentationsKHR";
  const auto list = [&](auto... array) {
    return device.vk().vkGetPipelineExecutableInternalRepresentationsKHR(device.handle(), &executable, array...);
  };
  auto parts = listed<VkPipelineExecutableInternalRepresentationKHR>(
      call, list, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR});
  std::vector<std::string> texts(parts.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i].dataSize = std::min(parts[i].dataSize, most_text_bytes);
    texts[i].resize(parts[i].dataSize);
    parts[i].pData = texts[i].data();
  }
  auto count = static_cast<uint32_t>(parts.size());
  if (const VkResult result = list(&count, parts.data()); result != VK_INCOMPLETE) require_success(result, call);
  std::string all;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].isText != VK_FALSE) all += "== " + text_of(parts[i].name) + "\n" + text_of(texts[i]) + "\n";
  }
  return all;
}

}  // namespace

bool can_describe_code(const DeviceHandle& device) {
  return std::ranges::count(extensions_of(device), VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME) > 0;
}

protocol::CompiledCode compiled_code_of(const LogicalDevice& device, VkPipeline pipeline) {
  const VkPipelineInfoKHR whole{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline};
  const auto list = [&](auto... array) {
    return device.vk().vkGetPipelineExecutablePropertiesKHR(device.handle(), &whole, array...);
  };
  const VkPipelineExecutablePropertiesKHR blank{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
  VkPipelineExecutableInfoKHR executable{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline};
  protocol::CompiledCode code;
  for (const auto& each : listed("vkGetPipelineExecutablePropertiesKHR", list, blank)) {
    code.statistics += "== " + text_of(each.name) + "\n" + statistics_of(device, executable);
    code.disassembly += disassembly_of(device, executable);
    ++executable.executableIndex;
  }
  return code;
}

}  // namespace coopcheck
