// The faults and variations that change what the driver advertises. engine/api_traits.cpp describes them.

#include <vulkan/vulkan_core.h>

#include "reference/driver/icd/profile.hpp"

namespace coopcheck::driver {
namespace {

void drop(Capabilities& profile, Feature feature) { profile.features = profile.features.without({feature}); }

void plant_in_properties2(Capabilities& profile, const Behaviour& behaviour) {
  for (Properties2Query& query : profile.properties2) {
    if (behaviour.has_fault("properties2_lacks_s8_in_largest_workgroup") &&
        query.invocations == profile.limits.workgroup_scope_max_workgroup_size) {
      std::erase_if(query.entries, [](const Entry& entry) { return entry.a == Component::s8; });
    }
    if (behaviour.has_fault("properties2_empty_for_varying_size") && query.scope == Scope::subgroup &&
        query.subgroup_size == 0) {
      query.entries.clear();
    }
  }
}

}  // namespace

void alter_profile(Capabilities& profile, const Behaviour& behaviour) {
  Limits& limits = profile.limits;
  if (behaviour.has_fault("decode_vector_feature_missing")) drop(profile, Feature::decode_vector);
  if (behaviour.has_fault("qcom_feature_missing")) drop(profile, Feature::qcom_conversion);
  if (behaviour.has_fault("flexible_entries_without_feature")) drop(profile, Feature::nv2_flexible_dimensions);
  if (behaviour.has_fault("fragment_stage_advertised")) {
    limits.cooperative_matrix_supported_stages |= VK_SHADER_STAGE_FRAGMENT_BIT;
  }
  if (behaviour.has_fault("max_dimension_too_small")) limits.flexible_dimensions_max_dimension = 128;
  if (behaviour.has_fault("too_much_shared_memory_reserved")) {
    limits.workgroup_scope_reserved_shared_memory = (limits.max_compute_shared_memory_size / 2) + 1024;
  }
  if (behaviour.has_fault("granularity_not_power_of_two") && !profile.flexible_entries.empty()) {
    Entry odd = profile.flexible_entries.front();
    odd.n *= 3;
    profile.flexible_entries.push_back(odd);
  }
  if (behaviour.has_fault("memory_model_missing")) drop(profile, Feature::vulkan_memory_model);
  if (behaviour.has_fault("float16_feature_missing")) drop(profile, Feature::shader_float16);
  if (behaviour.has_fault("only_an_empty_entry")) profile.entries = {Entry{}};
  if (behaviour.has_fault("huge_entry")) profile.entries.push_back({65536, 65536, 65536});
  if (behaviour.has_fault("subgroup_size_zero")) limits.subgroup_size = 0;
  plant_in_properties2(profile, behaviour);

  if (behaviour.has_variation("discrete_memory")) profile.identity.device_type = DeviceType::discrete_gpu;
  if (behaviour.has_variation("texts_not_utf8")) {
    for (std::string* text : {&profile.identity.device_name, &profile.identity.driver_info}) *text += " \xff\xc3";
    profile.extensions.emplace_back("VK_cooperative_\xe9");
  }
  if (behaviour.has_variation("entries_reversed")) {
    std::ranges::reverse(profile.entries);
    std::ranges::reverse(profile.flexible_entries);
    for (Properties2Query& query : profile.properties2) std::ranges::reverse(query.entries);
  }
}

}  // namespace coopcheck::driver
