#include "reference/driver/engine/api_traits.hpp"

namespace coopcheck::driver {

std::span<const Trait> api_faults() {
  static const std::vector<Trait> faults{
      {"query_crashes_when_filling", "query",
       "The KHR query counts its entries, and crashes when it is given an array."},
      {"query_overruns_short_array", "query", "The KHR query writes one entry past an array that is too short."},
      {"query_incomplete_when_exact", "query", "The KHR query returns VK_INCOMPLETE for an array that just fits."},
      {"query_keeps_spare_count", "query", "The KHR query does not lower a count that is larger than its list."},
      {"query_counts_for_empty_array", "query", "The KHR query takes an array of no entries for a counting call."},
      {"flexible_query_never_incomplete", "query", "The flexible query returns VK_SUCCESS for a short array."},
      {"flexible_query_clobbers_next", "query", "The flexible query overwrites the pNext of its entries."},
      {"flexible_query_crashes_on_empty_array", "query", "The flexible query crashes on an array of no entries."},
      {"decode_vector_feature_missing", "query", "The decode-vector extension is advertised without its feature."},
      {"qcom_feature_missing", "query", "The QCOM extension is advertised without its feature."},
      {"flexible_entries_without_feature", "query", "Flexible entries are listed, but the feature is not supported."},
      {"fragment_stage_advertised", "query", "cooperativeMatrixSupportedStages includes the fragment stage."},
      {"max_dimension_too_small", "query", "The largest flexible dimension is 128."},
      {"too_much_shared_memory_reserved", "query", "Workgroup scope reserves more than half of the shared memory."},
      {"granularity_not_power_of_two", "query", "One flexible entry has an N granularity with a factor of three."},
      {"memory_model_missing", "query", "vulkanMemoryModel is not supported."},
      {"float16_feature_missing", "query", "Entries of f16 are listed, but shaderFloat16 is not supported."},
      {"only_an_empty_entry", "query", "The KHR list holds one entry, of 0x0x0."},
      {"huge_entry", "query", "One KHR entry is 65536x65536x65536."},
      {"subgroup_size_zero", "query", "subgroupSize is 0."},
      {"properties2_query_missing", "maintenance1", "The extension is advertised, but its query is not implemented."},
      {"properties2_overruns_short_array", "maintenance1", "The query writes one entry past a short array."},
      {"properties2_lacks_s8_in_largest_workgroup", "maintenance1",
       "The mandatory s8 entry is missing for the largest workgroup."},
      {"properties2_empty_for_varying_size", "maintenance1",
       "Subgroup scope has no entry for a varying subgroup size."},
  };
  return faults;
}

std::span<const Trait> api_variations() {
  static const std::vector<Trait> variations{
      {"entries_reversed", "query", "Every query lists its entries in the opposite order."},
      {"texts_not_utf8", "query", "Its name, driverInfo and an extension are not UTF-8: illegal, but harmless."},
      {"discrete_memory", "khr", "The device is a discrete GPU, whose own memory the host cannot map."},
  };
  return variations;
}

}  // namespace coopcheck::driver
