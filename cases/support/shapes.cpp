#include "cases/support/shapes.hpp"

#include <fmt/format.h>

#include "cases/support/pipelines.hpp"
#include "cases/support/sampler.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck {
namespace {

struct Multiple {
  uint32_t m;
  uint32_t n;
  uint32_t k = 1;

  [[nodiscard]] uint32_t granules() const { return m * n * k; }
};

// One dimension and several, odd and large.
constexpr std::array<Multiple, 12> type_multiples{
    {{1, 1}, {2, 1}, {1, 2}, {2, 2}, {3, 1}, {1, 3}, {3, 2}, {3, 5}, {4, 4}, {16, 1}, {1, 16}, {8, 8}}};
constexpr std::array<Multiple, 14> entry_multiples{{{1, 1, 1},
                                                    {2, 1, 1},
                                                    {1, 2, 1},
                                                    {1, 1, 2},
                                                    {3, 1, 1},
                                                    {1, 3, 1},
                                                    {1, 1, 3},
                                                    {2, 2, 2},
                                                    {3, 2, 1},
                                                    {1, 1, 7},
                                                    {3, 3, 3},
                                                    {4, 4, 2},
                                                    {1, 1, 16},
                                                    {8, 4, 2}}};

constexpr std::string_view on_multiples =
    "nv2.flexible_*|nv2.workgroup_*|nv2.reduce|nv2.per_element|nv2.convert_use|"
    "nv2.transpose|nv2.tensor_*|nv2.view_*|nv2.block_load|decode_vector.*";

uint32_t largest_factor() {
  uint32_t largest = 0;
  const auto note = [&](const Multiple& x) { largest = std::max({largest, x.m, x.n, x.k}); };
  std::ranges::for_each(type_multiples, note);
  std::ranges::for_each(entry_multiples, note);
  return largest;
}
const Cap multiple_cap{on_multiples,
                       "A side is at most {} times its granularity.",
                       {largest_factor()},
                       "A driver spells out each granule, and its compile time grows faster than their number."};

constexpr uint32_t multiplies_divisor = 8;
constexpr uint32_t fewest_multiplies = 4;
constexpr uint32_t most_multiplies = 64;
constexpr uint32_t granules_per_multiply = 2;
const Cap granule_cap{on_multiples,
                      "A multiply or a per-element operation spans at most S * S / {} granules at a subgroup size "
                      "of S, but no fewer than {} and no more than {}. Any other matrix has up to {} times as "
                      "many.",
                      {multiplies_divisor, fewest_multiplies, most_multiplies, granules_per_multiply},
                      "Compile time grows with the work of each invocation, and a narrow subgroup has the most."};

const Cap version_cap{
    "nv2.reduce|nv2.per_element|nv2.convert_use|nv2.transpose|nv2.tensor_*|nv2.view_*|"
    "nv2.block_load|decode_vector.*|kernel.*decoder|kernel.attention_nv2",
    "They do not run on a device that has several subgroup sizes and cannot require one.",
    {},
    "NV2's instructions need SPIR-V 1.6, in which the size would vary."};

constexpr uint32_t most_elements_each = 256;
const Cap register_cap{on_multiples,
                       "A multiple has at most {} elements for each invocation.",
                       {most_elements_each},
                       "Beyond that the registers of any GPU spill, which khr.pressure tests at less cost."};

bool fits_registers(const Capabilities& device, const MatrixType& type) {
  const uint32_t invocations = type.scope == Scope::workgroup ? type.invocations : device.limits.subgroup_size;
  return type.elements() <= most_elements_each * invocations &&
         std::max(type.rows, type.columns) <= device.limits.flexible_dimensions_max_dimension;
}

// Workgroup scope has as many granules again for each workgroup size, so each takes a third of the multiples.
bool is_sampled(const Cases& cases, Scope scope, const Params& params, const Multiple& multiple) {
  return scope == Scope::subgroup || multiple.granules() == 1 || one_in(cases, params, "sample", 3);
}

Params params_of(const MatrixType& granule, const Multiple& multiple) {
  return {{"matrix", fmt::format("{}_{}", name_of(granule.component), name_of(granule.use))},
          {"granule", fmt::format("{}x{}{}", granule.rows, granule.columns,
                                  granule.scope == Scope::workgroup ? numbered("_wg", granule.invocations) : "")},
          {"multiple", fmt::format("x{}x{}", multiple.m, multiple.n)}};
}

std::vector<Entry> granules_in(const Capabilities& device, Scope scope) {
  std::vector<Entry> granules = distinct_flexible_entries(device);
  std::erase_if(granules, [&](const Entry& entry) { return entry.scope != scope; });
  return granules;
}

constexpr FeatureSet flexible{Feature::nv2_flexible_dimensions};

}  // namespace

uint32_t affordable_multiplies(const Capabilities& device) {
  return std::clamp(device.limits.subgroup_size * device.limits.subgroup_size / multiplies_divisor, fewest_multiplies,
                    most_multiplies);
}

bool can_use_nv2_instructions(const Capabilities& device, const Cases& cases) {
  if (allows_nv2_modules(device)) return true;
  cases.lacks(
      "a way to require a subgroup size in compute shaders: NV2's instructions need SPIR-V 1.6, in which it would "
      "vary");
  return false;
}

std::vector<SizedType> listed_types(const Capabilities& device) {
  std::vector<SizedType> types;
  for (const MatrixType& type : matrix_types(device)) types.push_back({type, params_of(type, {1, 1})});
  return types;
}

std::vector<SizedType> flexible_types(const Capabilities& device, const Cases& cases, Scope scope) {
  std::vector<SizedType> types;
  std::set<MatrixType> seen;
  for (const MatrixType& granule : matrix_types(granules_in(device, scope))) {
    for (const Multiple& multiple : type_multiples) {
      MatrixType type = granule;
      type.rows *= multiple.m;
      type.columns *= multiple.n;
      const Params params = params_of(granule, multiple);
      if (multiple.granules() > granules_per_multiply * affordable_multiplies(device) || !fits_registers(device, type))
        continue;
      if (!is_sampled(cases, scope, params, multiple) || !sampled(cases, seen.insert(type).second)) continue;
      const bool cheap = multiple.granules() <= (device.identity.is_software() ? 2 : 6);
      types.push_back({type, params, flexible, cheap ? Tier::quick : Tier::full, multiple.granules()});
    }
  }
  return types;
}

std::vector<SizedType> nv2_types(const Capabilities& device, const Cases& cases) {
  if (!can_use_nv2_instructions(device, cases)) return {};
  std::vector<SizedType> types = listed_types(device);
  const std::vector<MatrixType> listed = matrix_types(device);
  for (const Scope scope : {Scope::subgroup, Scope::workgroup}) {
    for (SizedType& type : flexible_types(device, cases, scope)) {
      if (sampled(cases, std::ranges::count(listed, type.shape) == 0)) types.push_back(std::move(type));
    }
  }
  return types;
}

std::vector<Sized<Entry>> flexible_entries(const Capabilities& device, const Cases& cases, Scope scope) {
  std::vector<Sized<Entry>> entries;
  for (const Entry& granule : granules_in(device, scope)) {
    for (const Multiple& multiple : entry_multiples) {
      Entry entry = granule;
      entry.m *= multiple.m;
      entry.n *= multiple.n;
      entry.k *= multiple.k;
      const Params params{{"entry", granule},
                          {"multiple", fmt::format("x{}x{}x{}", multiple.m, multiple.n, multiple.k)}};
      const bool fits =
          std::ranges::all_of(matrix_types({entry}), [&](const auto& x) { return fits_registers(device, x); });
      if (multiple.granules() > affordable_multiplies(device) || !fits || !is_sampled(cases, scope, params, multiple))
        continue;
      // Of the odd multiples, a software device's quick tier has only that of K.
      const bool is_spared = device.identity.is_software() && std::max(multiple.m, multiple.n) > 2;
      const bool cheap = !is_spared && multiple.granules() <= std::max(3U, affordable_multiplies(device) / 8);
      entries.push_back({entry, params, flexible, cheap ? Tier::quick : Tier::full, multiple.granules()});
    }
  }
  return entries;
}

TypeSupport::TypeSupport(const Capabilities& device, bool flexible_too)
    : listed_(matrix_types(device)), max_dimension_(device.limits.flexible_dimensions_max_dimension) {
  if (flexible_too) granules_ = matrix_types(device.flexible_entries);
}

std::optional<FeatureSet> TypeSupport::needs(const MatrixType& type) const {
  if (std::ranges::count(listed_, type) > 0) return FeatureSet{};
  const auto divides = [&](MatrixType granule) {
    if (type.rows % granule.rows != 0 || type.columns % granule.columns != 0) return false;
    granule.rows = type.rows;
    granule.columns = type.columns;
    return granule == type;
  };
  const bool sized = type.elements() > 0 && std::max(type.rows, type.columns) <= max_dimension_;
  if (sized && std::ranges::any_of(granules_, divides)) return flexible;
  return std::nullopt;
}

}  // namespace coopcheck
