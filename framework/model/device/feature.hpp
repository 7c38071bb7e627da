#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/device/component.hpp"
#include "framework/model/device/feature_table.hpp"

namespace coopcheck {

#define COOPCHECK_ROW(name, ...) name,
enum class Feature : uint8_t { COOPCHECK_FEATURES(COOPCHECK_ROW) };
#undef COOPCHECK_ROW

// When coopcheck enables a feature that the device has.
enum class Enabled : uint8_t {
  always,
  on_request,  // It changes the code that a driver generates, or the rules that a shader obeys, so a case must ask.
  never,       // Vulkan 1.3 requires it, and no case uses it. A file that does not mention it is taken to have it.
};

#define COOPCHECK_ROW(name, structure, member, when, ...) Enabled::when,
inline constexpr std::array when_enabled{COOPCHECK_FEATURES(COOPCHECK_ROW)};
#undef COOPCHECK_ROW

struct FeatureInfo {
  Feature feature;
  std::string_view member;     // Vulkan's name. NV2 and maintenance1 share some, so it is unique only in its structure.
  std::string_view structure;  // The Vulkan structure that holds it.
  std::string_view extension;  // Empty for the core features of Vulkan 1.3.
  std::string_view promoted_extension;  // Another extension with the same structure, or empty.
};

std::span<const FeatureInfo> all_features();
const FeatureInfo& info_of(Feature feature);
// For messages: "cooperativeMatrixReductions of VK_NV_cooperative_matrix2".
std::string describe(Feature feature);
// The extension to enable with `feature` on a device that lists `extensions`: its promoted form if the device has only
// that. Empty for a core feature. The text is static, and ends in a null.
std::string_view extension_to_enable(Feature feature, std::span<const std::string> extensions);
// Those of a device's extensions that Capabilities keeps, sorted.
std::vector<std::string> relevant_extensions(std::span<const std::string> extensions);

class FeatureSet {
 public:
  constexpr FeatureSet() = default;
  constexpr FeatureSet(std::initializer_list<Feature> features) {
    for (const Feature feature : features) add(feature);
  }

  constexpr void add(Feature feature) { words_[word(feature)] |= bit(feature); }
  constexpr void add(FeatureSet others) {
    for (size_t i = 0; i < words_.size(); ++i) words_[i] |= others.words_[i];
  }
  [[nodiscard]] constexpr bool has(Feature feature) const { return (words_[word(feature)] & bit(feature)) != 0; }
  [[nodiscard]] constexpr bool has_all(FeatureSet others) const { return others.without(*this).empty(); }
  [[nodiscard]] constexpr bool empty() const { return words_ == Words{}; }
  [[nodiscard]] constexpr FeatureSet without(FeatureSet others) const {
    for (size_t i = 0; i < words_.size(); ++i) others.words_[i] = words_[i] & ~others.words_[i];
    return others;
  }
  [[nodiscard]] std::vector<Feature> list() const;
  auto operator<=>(const FeatureSet&) const = default;

 private:
  using Words = std::array<uint64_t, (when_enabled.size() + 63) / 64>;
  static constexpr size_t word(Feature feature) { return static_cast<size_t>(feature) / 64; }
  static constexpr uint64_t bit(Feature feature) { return uint64_t{1} << (static_cast<size_t>(feature) % 64); }
  Words words_{};
};

constexpr FeatureSet features_enabled(std::initializer_list<Enabled> any_of) {
  FeatureSet features;
  for (size_t i = 0; i < when_enabled.size(); ++i) {
    for (const Enabled when : any_of) {
      if (when_enabled[i] == when) features.add(static_cast<Feature>(i));
    }
  }
  return features;
}

// These are off unless a case asks.
inline constexpr FeatureSet opt_in_features = features_enabled({Enabled::on_request, Enabled::never});
inline constexpr FeatureSet assumed_features = features_enabled({Enabled::never});

// What a shader needs to hold `type` in a variable and in a storage buffer.
FeatureSet scalar_features(Component type);
// The same, and to have matrices of it.
FeatureSet matrix_features(Component type);

}  // namespace coopcheck
