#include "framework/runner/layer_faults.hpp"

#include <fmt/ranges.h>
#include <re2/re2.h>

namespace coopcheck {
namespace {

struct LayerFault {
  std::string_view id;
  const char* text;  // A pattern, so that the rule's true violations still show.
  uint32_t mended;   // The x of 1.4.x. Where no mend is known, it is the version after the last that was tried.
};

// The registry of this version has the decode-vector, QCOM, maintenance1 and ARM extensions.
constexpr uint32_t knows_all_extensions = 365;

constexpr auto faults = std::to_array<LayerFault>({
    // The limit is applied even without flexible dimensions.
    {"VUID-RuntimeSpirv-cooperativeMatrixFlexibleDimensionsMaxDimension-10167", R"(MaxDimension \(0\))", 363},
    // An integer type is matched by its signedness, where Vulkan matches only its width.
    {"VUID-RuntimeSpirv-OpTypeCooperativeMatrixKHR-10163", R"(type: VK_COMPONENT_TYPE_[SU]INT)", 342},
    {"VUID-RuntimeSpirv-OpCooperativeMatrixMulAddKHR-10060", R"(type: VK_COMPONENT_TYPE_[SU]INT)", 342},
    {"VUID-VkDeviceCreateInfo-pNext-pNext", R"(unknown VkStructureType \(1000(172|305|659|670|689)000\))",
     knows_all_extensions},
    {"WARNING-CreateDevice-extension-not-found",
     "_(cooperative_matrix_(conversion|decode_vector|layouts|maintenance1)|shader_split_barrier) ",
     knows_all_extensions},
});

bool is_before(uint32_t layer, uint32_t patch) { return layer != 0 && layer < ((1U << 22U) | (4U << 12U) | patch); }

std::string name_of_layer(uint32_t layer) {
  return fmt::format("validation layer {}.{}.{}", layer >> 22U, (layer >> 12U) & 0x3ffU, layer & 0xfffU);
}

}  // namespace

bool is_known_layer_fault(uint32_t layer, const protocol::Remark& remark) {
  return std::ranges::any_of(faults, [&](const LayerFault& fault) {
    return is_before(layer, fault.mended) && remark.id == fault.id && RE2::PartialMatch(remark.text, fault.text);
  });
}

std::optional<std::string> note_on_layer(uint32_t layer) {
  std::vector<std::string_view> ids;
  for (const LayerFault& fault : faults) {
    if (is_before(layer, fault.mended)) ids.push_back(fault.id);
  }
  if (ids.empty()) return std::nullopt;
  return fmt::format("{} is known to give false reports of these, which are ignored: {}", name_of_layer(layer),
                     fmt::join(ids, ", "));
}

std::optional<std::string> hidden_by_layer(uint32_t layer, const Case& test) {
  if (!test.pipeline || !is_before(layer, knows_all_extensions)) return std::nullopt;
  FeatureSet needed = test.pipeline->features;
  needed.add(test.family->traits.needs);
  for (const Feature feature : needed.list()) {
    const std::string name = describe(feature);
    if (!RE2::PartialMatch(name,
                           "_(cooperative_matrix_(conversion|decode_vector|layouts|maintenance1)|split_barrier)$"))
      continue;
    return fmt::format("{} does not know {}, and would hide it from the driver", name_of_layer(layer), name);
  }
  return std::nullopt;
}

}  // namespace coopcheck
