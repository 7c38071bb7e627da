#pragma once

#include <optional>

#include "framework/model/family.hpp"

// The shapes that the extension families run on: the KHR list's, and multiples of NV2's granularities.
namespace coopcheck {

template <class Shape>
struct Sized {
  Shape shape;
  Params params;
  FeatureSet features;
  Tier tier = Tier::quick;
  uint32_t granules = 1;

  // Where the cases of this shape go.
  [[nodiscard]] Cases within(const Cases& cases) const { return cases.with(params, tier).requiring(features); }
};

// A driver spells out each granule for each invocation, and its compile time grows faster than that. A narrow subgroup
// has the most to do for each granule, so it gets the fewest.
uint32_t affordable_multiplies(const Capabilities& device);

// If not, `cases` is told why.
bool can_use_nv2_instructions(const Capabilities& device, const Cases& cases);

// Each is named like f16_a/16x16_wg64/x3x2.
using SizedType = Sized<MatrixType>;
std::vector<SizedType> listed_types(const Capabilities& device);
std::vector<SizedType> flexible_types(const Capabilities& device, const Cases& cases, Scope scope);
// All of the above.
std::vector<SizedType> nv2_types(const Capabilities& device, const Cases& cases);

// Each is named like f16_f16_f32_f32_16x16x16_wg64/x3x2x1.
std::vector<Sized<Entry>> flexible_entries(const Capabilities& device, const Cases& cases, Scope scope);

// Every matrix type that a shader may declare.
class TypeSupport {
 public:
  TypeSupport(const Capabilities& device, bool flexible_too);
  // The features that `type` needs beyond its component's, or nothing if the device does not advertise it.
  [[nodiscard]] std::optional<FeatureSet> needs(const MatrixType& type) const;

 private:
  std::vector<MatrixType> listed_;
  std::vector<MatrixType> granules_;
  uint32_t max_dimension_;
};

}  // namespace coopcheck
