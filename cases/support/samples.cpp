#include "cases/support/samples.hpp"

#include <cctype>

#include "cases/support/pipelines.hpp"

namespace coopcheck {
namespace {

// A driver may spell out a multiply for each granule, so only one dimension is doubled. The entries take turns.
Subjects flexible_subjects(const Capabilities& device, Scope scope, size_t per_form) {
  Subjects subjects{.per_form = per_form};
  for (Entry entry : distinct_flexible_entries(device)) {
    if (entry.scope != scope) continue;
    if (scope == Scope::subgroup) {
      entry.invocations = 0;
      const std::array dimensions{&entry.m, &entry.n, &entry.k};
      *dimensions.at(subjects.entries.size() % dimensions.size()) *= 2;
    } else if (!device.has(Feature::nv2_workgroup_scope) || entry.invocations % device.limits.subgroup_size != 0) {
      continue;
    }
    if (std::max({entry.m, entry.n, entry.k}) > device.limits.flexible_dimensions_max_dimension) continue;
    add_distinct(subjects.entries, entry);
  }
  subjects.types = matrix_types(subjects.entries);
  for (const MatrixType& type : matrix_types(device)) std::erase(subjects.types, type);
  return subjects;
}

}  // namespace

Subjects advertised_subjects(const Capabilities& device, size_t per_form) {
  return {distinct_entries(device), matrix_types(device), per_form};
}

std::string macro_of(std::string_view form) {
  std::string macro(form);
  std::ranges::transform(macro, macro.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return macro;
}

uint32_t hold_instances(Pipeline& pipeline, const Capabilities& device, Scope scope, uint32_t wanted) {
  if (scope == Scope::workgroup || wanted > max_subgroups(device)) return 1;
  pipeline.define("SUBGROUPS", wanted).define("WORKGROUP_SIZE", wanted * device.limits.subgroup_size);
  return wanted;
}

void add_samples(Cases& cases, const Samples& samples, FeatureSet features) {
  for (const Sample& sample : samples) {
    cases.add(sample.params, Pipeline(sample.pipeline).require(features), sample.prepare, sample.tier);
  }
}

void add_flexible_samples(const Capabilities& device, Cases& cases, MakeSamples make, size_t per_form,
                          const std::set<std::string_view>& quick) {
  for (const Scope scope : {Scope::subgroup, Scope::workgroup}) {
    Samples samples = make(device, flexible_subjects(device, scope, per_form));
    for (Sample& sample : samples) {
      if (std::ranges::none_of(sample.params, [&](const Param& x) { return quick.contains(x.text); }))
        sample.tier = Tier::full;
    }
    add_samples(cases, samples, {Feature::nv2_flexible_dimensions});
  }
}

}  // namespace coopcheck
