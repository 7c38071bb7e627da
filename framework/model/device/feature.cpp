#include "framework/model/device/feature.hpp"

#include <algorithm>
#include <set>

namespace coopcheck {
namespace {

struct Structure {
  std::string_view name;
  std::string_view extension;
  std::string_view promoted_extension;
};

constexpr Structure core{"VkPhysicalDeviceFeatures"};
#define ROW(name, Type, stype, ...) constexpr Structure name{#Type, __VA_ARGS__};
COOPCHECK_FEATURE_STRUCTURES(ROW)
#undef ROW

#define ROW(enumerator, in, member, ...) \
  FeatureInfo{Feature::enumerator, #member, (in).name, (in).extension, (in).promoted_extension},
constexpr std::array table{COOPCHECK_FEATURES(ROW)};
#undef ROW

}  // namespace

std::span<const FeatureInfo> all_features() { return table; }

const FeatureInfo& info_of(Feature feature) { return table.at(static_cast<size_t>(feature)); }

std::string describe(Feature feature) {
  const FeatureInfo& info = info_of(feature);
  std::string text(info.member);
  if (!info.extension.empty()) text.append(" of ").append(info.extension);
  return text;
}

std::string_view extension_to_enable(Feature feature, std::span<const std::string> extensions) {
  const FeatureInfo& info = info_of(feature);
  const auto listed = [&](std::string_view name) {
    return !name.empty() && std::find(extensions.begin(), extensions.end(), name) != extensions.end();
  };
  return !listed(info.extension) && listed(info.promoted_extension) ? info.promoted_extension : info.extension;
}

std::vector<std::string> relevant_extensions(std::span<const std::string> extensions) {
  std::set<std::string_view> wanted;
  for (const FeatureInfo& info : table) wanted.insert(extension_to_enable(info.feature, extensions));
  wanted.erase("");
  std::set<std::string> kept;
  for (const std::string& name : extensions) {
    if (wanted.contains(name) || name.find("cooperative") != std::string::npos) kept.insert(name);
  }
  return {kept.begin(), kept.end()};
}

std::vector<Feature> FeatureSet::list() const {
  std::vector<Feature> features;
  for (const FeatureInfo& info : table) {
    if (has(info.feature)) features.push_back(info.feature);
  }
  return features;
}

FeatureSet scalar_features(Component type) {
  switch (type) {
    case Component::f16: return {Feature::shader_float16, Feature::storage_16bit};
    case Component::f64: return {Feature::shader_float64};
    case Component::bf16: return {Feature::bfloat16_type, Feature::storage_16bit};
    case Component::e4m3:
    case Component::e5m2: return {Feature::float8, Feature::storage_8bit};
    case Component::s8:
    case Component::u8: return {Feature::shader_int8, Feature::storage_8bit};
    case Component::s16:
    case Component::u16: return {Feature::shader_int16, Feature::storage_16bit};
    case Component::s64:
    case Component::u64: return {Feature::shader_int64};
    default: return {};
  }
}

FeatureSet matrix_features(Component type) {
  FeatureSet features = scalar_features(type);
  features.add({Feature::cooperative_matrix, Feature::vulkan_memory_model});
  if (type == Component::bf16) features.add(Feature::bfloat16_matrix);
  if (is_float8(type)) features.add(Feature::float8_matrix);
  return features;
}

}  // namespace coopcheck
