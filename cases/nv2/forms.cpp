#include "cases/khr/compiler/forms.hpp"

#include "framework/model/cap.hpp"

// The forms of `khr`, on a small multiple of each flexible entry of subgroup scope, and on each of workgroup scope.
namespace coopcheck::nv2_forms {
namespace {

const Cap shape_cap{"nv2.values|nv2.instructions|nv2.access|nv2.control_flow",
                    "They run on one granule of workgroup scope, and on one of subgroup scope with a side "
                    "doubled. The latter meets only a branch, a loop and a return. No larger multiple is tested "
                    "for component access or construction.",
                    {},
                    "Large matrices are costly to compile."};

// A driver may spell out a multiply for each granule, so only one dimension is doubled. The entries take turns.
Subjects flexible_subjects(const Capabilities& device, const Cases& cases, Scope scope) {
  Subjects subjects;
  for (Entry granule : distinct_flexible_entries(device)) {
    if (granule.scope != scope) continue;
    if (scope == Scope::subgroup) granule.invocations = 0;
    const bool is_whole = granule.invocations % device.limits.subgroup_size == 0;
    if (scope == Scope::workgroup && !(device.has(Feature::nv2_workgroup_scope) && is_whole)) continue;
    const size_t turn = subjects.entries.size() % 3;
    for (size_t doubled = 0; doubled < 3; ++doubled) {
      Entry entry = granule;
      if (scope == Scope::subgroup) *std::array{&entry.m, &entry.n, &entry.k}.at(doubled) *= 2;
      const bool fits = std::max({entry.m, entry.n, entry.k}) <= device.limits.flexible_dimensions_max_dimension;
      if (fits && sampled(cases, doubled == turn)) add_distinct(subjects.entries, entry);
    }
  }
  subjects.types = matrix_types(subjects.entries);
  for (const MatrixType& type : matrix_types(device)) {
    if (cases.sought() == nullptr) std::erase(subjects.types, type);
  }
  return subjects;
}

template <auto add>
void enumerate(const Capabilities& device, Cases& cases) {
  const Cases flexible = cases.requiring({Feature::nv2_flexible_dimensions});
  // Large matrices are costly to compile, so those of a subgroup take one construct of each kind.
  add(device, flexible.only("construct=if_else|for|return_from_loop,paths=by_subgroup"),
      flexible_subjects(device, cases, Scope::subgroup));
  add(device, flexible, flexible_subjects(device, cases, Scope::workgroup));
}

FamilyTraits traits(std::string_view rule, std::string_view quick, bool lean = false) {
  return {.rule = rule,
          .needs = {Feature::cooperative_matrix, Feature::nv2_flexible_dimensions},
          .quick = Coverage::values,
          .quick_only = quick,
          .lean = lean,
          .slow = true};
}

constexpr std::string_view value_rule = "nv2.workgroup[type=*_wg*] nv2.flexible[type!=*_wg*]";

const Family values{
    "nv2.values",
    traits(value_rule,
           "form=global|loop_swap|component_swap|array_nested_copy|struct_members|parameter_const|return_early", true),
    enumerate<add_values>};
const Family instructions{
    "nv2.instructions",
    traits(value_rule, "form=null_matrix|private_initializer|insert_component|copy_object|phi_swap", true),
    enumerate<add_instructions>};
const Family access{"nv2.access", traits(value_rule, "form=spec_layout|ptr_access_chain"), enumerate<add_access_forms>};
const Family control_flow{"nv2.control_flow",
                          traits("nv2.workgroup[type=*_wg*] nv2.flexible[type!=*_wg*] nv2.workgroup[entry=*_wg*] "
                                 "nv2.flexible[entry!=*_wg*]",
                                 "operation=load_stride|store_layout|fill|accumulate"),
                          enumerate<add_control_flow>};

}  // namespace
}  // namespace coopcheck::nv2_forms
