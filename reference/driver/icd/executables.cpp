// VK_KHR_pipeline_executable_properties. A pipeline's one executable is the interpreter's list of steps.
#include <fmt/ranges.h>

#include "reference/driver/icd/objects.hpp"
#include "reference/driver/icd/stage.hpp"

namespace coopcheck::driver {
namespace {

constexpr std::array one{0};

std::vector<std::string> steps_of(VkPipeline pipeline) {
  const std::shared_ptr<const Program>& program = pipeline->shader->program;
  return program ? listing_of(*program) : std::vector<std::string>{};
}

VkResult list_executables(VkDevice device, const VkPipelineInfoKHR* info, uint32_t* count,
                          VkPipelineExecutablePropertiesKHR* executables) {
  const uint32_t required = info->pipeline->shader->stage.options.required_subgroup_size;
  return enumerate(one, count, executables, [&](int, VkPipelineExecutablePropertiesKHR& out) {
    out.stages = VK_SHADER_STAGE_COMPUTE_BIT;
    out.subgroupSize = required != 0 ? required : device->profile().limits.subgroup_size;
    copy_text("Compute", out.name);
    copy_text("The decoded module", out.description);
  });
}

VkResult list_statistics(VkDevice /*device*/, const VkPipelineExecutableInfoKHR* info, uint32_t* count,
                         VkPipelineExecutableStatisticKHR* statistics) {
  return enumerate(one, count, statistics, [&](int, VkPipelineExecutableStatisticKHR& out) {
    out.format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
    out.value.u64 = steps_of(info->pipeline).size();
    copy_text("Steps", out.name);
    copy_text("Of the interpreter", out.description);
  });
}

VkResult list_representations(VkDevice /*device*/, const VkPipelineExecutableInfoKHR* info, uint32_t* count,
                              VkPipelineExecutableInternalRepresentationKHR* representations) {
  const std::string text = fmt::format("{}\n", fmt::join(steps_of(info->pipeline), "\n"));
  bool is_cut = false;
  const VkResult result = enumerate(one, count, representations, [&](int, auto& out) {
    out.isText = VK_TRUE;
    copy_text("Listing", out.name);
    copy_text("The instruction that each step comes from", out.description);
    is_cut = out.pData != nullptr && out.dataSize <= text.size();
    if (!is_cut) out.dataSize = text.size() + 1;
    if (out.pData != nullptr && out.dataSize > 0) copy_text(text, {static_cast<char*>(out.pData), out.dataSize});
  });
  return is_cut ? VK_INCOMPLETE : result;
}

}  // namespace

Commands executable_commands() {
  return {COOPCHECK_COMMAND(vkGetPipelineExecutablePropertiesKHR, list_executables),
          COOPCHECK_COMMAND(vkGetPipelineExecutableStatisticsKHR, list_statistics),
          COOPCHECK_COMMAND(vkGetPipelineExecutableInternalRepresentationsKHR, list_representations)};
}

}  // namespace coopcheck::driver
