#include "framework/files/profile_file.hpp"

#include <fmt/format.h>

#include <bit>

#include "framework/files/json.hpp"
#include "framework/files/list_file.hpp"
#include "framework/files/text.hpp"
#include "framework/model/device/work.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

// The one device's object.
JsonValue document_from(std::string_view text, std::string_view origin) {
  if (const std::string_view start = trimmed(text); !start.starts_with('{') && !start.starts_with('[')) {
    throw UsageError(fmt::format("{}: not valid JSON. The short form of a profile is:\n{}", origin,
                                 R"({"subgroupSize": 32, "entries": [{"MSize": 16, "NSize": 16, "KSize": 16, )"
                                 R"("AType": "f16", "BType": "f16", "CType": "f32", "ResultType": "f32"}]})"));
  }
  JsonValue json = JsonValue::parse_handwritten(text, origin);
  if (json.is_array()) {
    const std::vector<JsonValue> devices = json.elements();
    if (devices.size() != 1) {
      json.refuse(
          fmt::format("is a list of {} elements, but must be one device: an object with \"subgroupSize\" and "
                      "\"entries\", or the output of `coopcheck devices --json --device D`",
                      devices.size()));
    }
    json = devices.front();
  }
  if (json["capabilities"].present() && json["profiles"].present()) {
    json.refuse(
        "is in the format of Vulkan Profiles, as vulkaninfo --json writes it, which holds no list of matrices; "
        "`coopcheck devices --json --device D` prints a file that does");
  }
  json.check_format_version();
  // A run writes these, and they say nothing of what is advertised.
  for (const char* key : {"slug", "label", "verified", "measured", "$schema"}) std::ignore = json[key];
  return json;
}

// The short form has no wrapper.
JsonValue advertised_in(const JsonValue& document) {
  if (document["advertised"].present() || !document["entries"].present()) return document.required("advertised");
  return document;
}

FeatureSet implied_features(const Capabilities& stated) {
  using enum Feature;
  FeatureSet features{robust_buffer_access,
                      subgroup_extended_types,
                      buffer_device_address,
                      vulkan_memory_model,
                      vulkan_memory_model_device_scope,
                      subgroup_size_control,
                      compute_full_subgroups,
                      zero_initialize_workgroup_memory,
                      integer_dot_product,
                      maintenance4};
  features.add(assumed_features);
  const auto add = [&](const std::vector<Entry>& entries, FeatureSet of_list) {
    for (const Entry& entry : entries) {
      features.add(of_list);
      for (const Component type : {entry.a, entry.b, entry.c, entry.result}) features.add(matrix_features(type));
      if (entry.scope == Scope::workgroup) features.add(nv2_workgroup_scope);
    }
  };
  add(stated.entries, {});
  add(stated.flexible_entries, {nv2_flexible_dimensions});
  add(stated.nv_entries, {nv_cooperative_matrix});
  for (const Properties2Query& query : stated.properties2) add(query.entries, {maintenance1_properties2});
  return features;
}

// A shader must not be blamed for a common mode because its profile is silent.
uint32_t default_float_controls() {
  using enum FloatControl;
  uint32_t controls = 0;
  for (const FloatControl control : {special_values, denorm_preserve, round_to_even}) {
    for (const uint32_t bits : float_control_widths) controls |= float_control_bit(control, bits);
  }
  return controls;
}

constexpr uint32_t largest_subgroup = 128;

Limits default_limits(const Capabilities& stated) {
  constexpr uint32_t compute_stage = 0x20;
  const uint32_t size = std::bit_floor(std::clamp(stated.limits.subgroup_size, 1U, largest_subgroup));
  const uint32_t invocations = std::max(128U, stated.limits.max_compute_workgroup_invocations);
  return {.subgroup_size = size,
          .min_subgroup_size = size,
          .max_subgroup_size = size,
          .max_compute_workgroup_subgroups = 1024 / size,
          .required_subgroup_size_stages = compute_stage,
          .subgroup_supported_operations = 0xff,
          .max_compute_shared_memory_size = 32768,
          .max_compute_workgroup_invocations = 1024,
          .max_compute_workgroup_size = {1024, 1024, 64},
          .max_storage_buffer_range = 1U << 27U,
          .min_storage_buffer_offset_alignment = 16,
          .cooperative_matrix_supported_stages = stated.has(Feature::cooperative_matrix) ? compute_stage : 0,
          .workgroup_scope_max_workgroup_size =
              stated.has(Feature::nv2_workgroup_scope) ? std::min(256U, std::bit_floor(invocations)) : 0,
          .flexible_dimensions_max_dimension = stated.has(Feature::nv2_flexible_dimensions) ? 256U : 0};
}

// The interpreter sizes its state by these numbers, so it takes only what a real device might report.
void check_numbers(const Capabilities& profile, const JsonValue& json) {
  constexpr uint32_t most_items = 1024;
  constexpr uint32_t most_invocations = 4096;
  const auto within = [&](std::string_view what, size_t value, size_t least, size_t most) {
    const bool fits = value >= least && value <= most;
    if (!fits) json.add_problem(fmt::format("{} is {}, but a profile needs {} to {}", what, value, least, most));
    return fits;
  };
  const auto power_of_two = [&](std::string_view what, size_t value, size_t least, size_t most) {
    if (!within(what, value, least, most) || std::has_single_bit(value)) return;
    json.add_problem(fmt::format("{} is {}, but a profile needs a power of two", what, value));
  };
  const Limits& limits = profile.limits;
  const uint32_t size = default_limits(profile).subgroup_size;
  power_of_two("subgroupSize", limits.subgroup_size, 1, largest_subgroup);
  power_of_two("minSubgroupSize", limits.min_subgroup_size, 1, size == limits.subgroup_size ? size : largest_subgroup);
  power_of_two("maxSubgroupSize", limits.max_subgroup_size, size == limits.subgroup_size ? size : 1, largest_subgroup);
  within("maxComputeWorkGroupInvocations", limits.max_compute_workgroup_invocations, 128, most_invocations);
  for (const uint32_t side : limits.max_compute_workgroup_size) {
    within("maxComputeWorkGroupSize", side, 64, most_invocations);
  }
  within("maxComputeWorkgroupSubgroups", limits.max_compute_workgroup_subgroups, 1, UINT32_MAX);
  within("maxComputeSharedMemorySize", limits.max_compute_shared_memory_size, 16384, 1U << 20U);
  within("maxStorageBufferRange", limits.max_storage_buffer_range, 1U << 27U, UINT32_MAX);
  power_of_two("minStorageBufferOffsetAlignment", limits.min_storage_buffer_offset_alignment, 1, 256);
  within("cooperativeMatrixWorkgroupScopeMaxWorkgroupSize", limits.workgroup_scope_max_workgroup_size, 0,
         limits.max_compute_workgroup_invocations);
  within("cooperativeMatrixFlexibleDimensionsMaxDimension", limits.flexible_dimensions_max_dimension, 0, 16384);
  within("cooperativeMatrixWorkgroupScopeReservedSharedMemory", limits.workgroup_scope_reserved_shared_memory, 0,
         limits.max_compute_shared_memory_size);
  within("compute_queue_families", profile.compute_queue_families, 1, 16);
  within("buffer_mebibytes", profile.buffer_mebibytes, 1, most_lead_mebibytes);

  within("the number of extensions", profile.extensions.size(), 0, most_items);
  for (const std::string& name : profile.extensions) within("the length of an extension's name", name.size(), 1, 255);
  const auto check_list = [&](const std::vector<Entry>& entries) {
    within("the number of entries in a list", entries.size(), 0, most_items);
    for (const Entry& entry : entries) {
      for (const uint32_t side : {entry.m, entry.n, entry.k}) within("the M, N or K of an entry", side, 1, 256);
      within("the workgroupInvocations of an entry", entry.invocations, 0, most_invocations);
    }
  };
  check_list(profile.entries);
  check_list(profile.flexible_entries);
  check_list(profile.nv_entries);
  within("the number of properties2 questions", profile.properties2.size(), 0, most_items);
  for (const Properties2Query& query : profile.properties2) check_list(query.entries);
}

}  // namespace

Capabilities profile_from_json(std::string_view text, std::string_view origin) {
  const JsonValue document = document_from(text, origin);
  const JsonValue json = advertised_in(document);
  // The default features follow from the entries, and the default limits from the features.
  const Capabilities stated = capabilities_from(json, {});
  Capabilities defaults{.features = implied_features(stated),
                        .float_controls = default_float_controls(),
                        .compute_queue_families = 1,
                        .buffer_mebibytes = 1024};
  defaults.limits.max_compute_workgroup_invocations = 1024;
  defaults.limits = default_limits(capabilities_from(json, defaults));
  Capabilities profile = capabilities_from(json, defaults);
  if (!json["subgroupSize"].present()) std::ignore = json["limits"].required("subgroupSize");

  for (const Feature feature : profile.features.list()) {
    const std::string extension(extension_to_enable(feature, profile.extensions));
    if (extension.empty() || profile.has_extension(extension)) continue;
    if (stated.has(feature) && json["extensions"].present()) {
      json.add_problem(fmt::format("it has {}, but not that extension", describe(feature)));
    }
    profile.extensions.insert(std::ranges::lower_bound(profile.extensions, extension), extension);
  }
  check_numbers(profile, json);
  document.refuse_problems(JsonValue::Unknown::misspelt_keys);
  return profile;
}

Capabilities read_profile_file(const std::filesystem::path& path) {
  return profile_from_json(read_text_file(path, max_json_bytes), path.string());
}

CapabilityFile read_expected_file(const std::filesystem::path& path) {
  const std::string origin = path.string();
  const JsonValue document = document_from(read_text_file(path, max_json_bytes), origin);
  CapabilityFile file{.slug = document["slug"].slug(), .advertised = capabilities_from(advertised_in(document), {})};
  document.refuse_problems(JsonValue::Unknown::all_keys);
  return file;
}

}  // namespace coopcheck
