#include <bit>

#include "cases/support/family.hpp"
#include "cases/support/multiply.hpp"

namespace coopcheck::maintenance1_properties2 {
namespace {

std::string size_name(const Properties2Query& query) {
  return query.subgroup_size == 0 ? "varying" : numbered("subgroup", query.subgroup_size);
}

bool has_entry(const Properties2Query& query, Component operands, Component one, Component other) {
  return std::ranges::any_of(query.entries, [&](const Entry& entry) {
    return entry.a == operands && entry.b == operands && entry.c == entry.result &&
           (entry.c == one || entry.c == other);
  });
}

Verdict check_answer(const Properties2Query& query, bool is_mandatory) {
  using enum Component;
  if (is_mandatory && !has_entry(query, f16, f16, f32)) return mismatch("no entry multiplies f16 into f16 or f32");
  if (is_mandatory && !has_entry(query, u8, u32, s32)) return mismatch("no entry multiplies u8 into u32 or s32");
  if (is_mandatory && !has_entry(query, s8, s32, s32)) return mismatch("no entry multiplies s8 into s32");
  const auto is_regular = [](const Entry& x) {
    return std::has_single_bit(x.m) && std::has_single_bit(x.n) && std::has_single_bit(x.k);
  };
  if (!query.entries.empty() && std::ranges::none_of(query.entries, is_regular)) {
    return mismatch("no entry has three granularities that are powers of two");
  }
  return {};
}

void enumerate_answers(const Capabilities& device, Cases& cases) {
  for (const Properties2Query& query : device.properties2) {
    const bool is_mandatory =
        !query.saturating && (query.subgroup_size == 0 || query.subgroup_size == device.limits.subgroup_size);
    if (!is_mandatory && query.entries.empty()) continue;
    cases.add_query({{"scope", query.scope == Scope::subgroup ? "subgroup_scope" : numbered("wg", query.invocations)},
                     {"subgroup_size", size_name(query)},
                     {"overflow", query.saturating ? "saturating" : "wrapping"}},
                    [=](const PhysicalDevice&) { return check_answer(query, is_mandatory); });
  }
}

// A pipeline that the query's question describes, if there can be one.
std::optional<Pipeline> pipeline_for(Capabilities device, const Properties2Query& query, const Entry& entry) {
  const bool varying = query.subgroup_size == 0;
  const bool is_default = query.subgroup_size == device.limits.subgroup_size;
  if (!varying && !is_default && !device.can_require_subgroup_size()) return std::nullopt;
  // A workgroup's width is a multiple of the largest size that its subgroups may have.
  device.limits.subgroup_size = varying ? device.limits.max_subgroup_size : query.subgroup_size;
  const uint32_t subgroups = entry.invocations / device.limits.subgroup_size;
  if (entry.scope == Scope::workgroup && (subgroups == 0 || subgroups > max_subgroups(device))) return std::nullopt;

  Pipeline pipeline = multiply_pipeline(device, entry).require({Feature::maintenance1_properties2});
  if (varying) pipeline.required_subgroup_size = 0;
  // With no required size, SPIR-V 1.6 means that it varies, and older versions that it is the default.
  if (pipeline.required_subgroup_size == 0) pipeline.spirv_minor_version = varying ? 6 : 5;
  if (varying && entry.scope == Scope::subgroup) pipeline.define("FIRST_SUBGROUP_ONLY");
  return pipeline;
}

// The query may return shapes that the KHR list lacks, and others for each subgroup size.
void enumerate_shapes(const Capabilities& device, Cases& cases) {
  for (const Properties2Query& query : device.properties2) {
    for (const Entry& entry : std::set(query.entries.begin(), query.entries.end())) {
      if (const auto pipeline = pipeline_for(device, query, entry))
        add_multiplies(cases.with({{"entry", entry}, {"subgroup_size", size_name(query)}}), *pipeline, entry);
    }
  }
}

// With flexible dimensions, those shapes are granules. Each side is doubled in turn.
void enumerate_multiples(const Capabilities& device, Cases& cases) {
  constexpr std::array sides{std::pair{"x2x1x1", &Entry::m}, std::pair{"x1x2x1", &Entry::n},
                             std::pair{"x1x1x2", &Entry::k}};
  for (const Properties2Query& query : device.properties2) {
    for (const Entry& granule : std::set(query.entries.begin(), query.entries.end())) {
      const Params params{{"entry", granule}, {"subgroup_size", size_name(query)}};
      for (const auto& [name, side] : one_of(cases, params, "side", sides)) {
        Entry entry = granule;
        entry.*side *= 2;
        const auto pipeline = pipeline_for(device, query, entry);
        if (pipeline && entry.*side <= device.limits.flexible_dimensions_max_dimension)
          add_multiplies(cases.with(params).with({{"multiple", name}}).requiring({Feature::nv2_flexible_dimensions}),
                         *pipeline, entry);
      }
    }
  }
}

constexpr FeatureSet needs{Feature::cooperative_matrix, Feature::maintenance1_properties2};
const Family answers{"maintenance1.entries",
                     {.rule = "maintenance1.query.entries", .needs = needs, .role = Role::query},
                     enumerate_answers};
const Family shapes{"maintenance1.mul_add",
                    {.rule = "maintenance1.mul_add khr.mul_add.float_bounds[entry!=s*|u*]",
                     .needs = needs,
                     .quick = Coverage::values,
                     .role = Role::multiply},
                    enumerate_shapes};
const Family multiples{
    "maintenance1.multiples",
    {.rule = "maintenance1.multiples khr.mul_add.float_bounds[entry!=s*|u*]",
     .needs = {Feature::cooperative_matrix, Feature::maintenance1_properties2, Feature::nv2_flexible_dimensions},
     .quick = Coverage::values},
    enumerate_multiples};

}  // namespace
}  // namespace coopcheck::maintenance1_properties2
