// VK_NV_cooperative_matrix, the forerunner of the KHR extension. Macros turn the KHR shaders into its dialect.
#include <fmt/format.h>

#include "cases/generated/flow/operations.hpp"
#include "cases/generated/program_case.hpp"
#include "cases/support/family.hpp"
#include "cases/support/multiply.hpp"
#include "cases/support/usual_entry.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::nv_matrices {
namespace {

const Cap entry_cap{"nv.*",
                    "They take entries of subgroup scope whose C and result agree, and `nv.flow` only floats.",
                    {},
                    "GLSL spells no others, and the extension leaves an integer's overflow undefined."};

std::vector<Entry> spellable_entries(const Capabilities& device) {
  std::set<Entry> entries(device.nv_entries.begin(), device.nv_entries.end());
  std::erase_if(entries, [](const Entry& x) {
    const auto is_plain = [](Component type) { return has_arithmetic(type) && bytes_of(type) <= 4; };
    return x.scope != Scope::subgroup || x.c != x.result || !std::ranges::all_of(std::array{x.a, x.b, x.c}, is_plain);
  });
  return {entries.begin(), entries.end()};
}

std::string nv_type(const MatrixType& type) {
  const Component component = type.component;
  return fmt::format("{}coopmatNV<{}, gl_ScopeSubgroup, {}, {}>",
                     is_float(component) ? 'f' : (is_signed_integer(component) ? 'i' : 'u'), bits_of(component),
                     type.rows, type.columns);
}

Pipeline in_nv_dialect(Pipeline pipeline) {
  return pipeline.define("NV_MATRICES").require({Feature::nv_cooperative_matrix});
}

void enumerate_multiplies(const Capabilities& device, Cases& cases) {
  for (const Entry& entry : spellable_entries(device)) {
    for (const Layout a : layouts) {
      for (const Layout b : layouts) {
        Pipeline pipeline = in_nv_dialect(multiply_pipeline(device, entry, {a, b}))
                                .define("A_MATRIX", nv_type(entry.a_type()))
                                .define("B_MATRIX", nv_type(entry.b_type()))
                                .define("C_MATRIX", nv_type(entry.c_type()))
                                .define("R_MATRIX", nv_type(entry.c_type()));
        // The data of a saturating entry never overflows.
        Entry data = entry;
        data.saturating = is_integer(entry.result);
        add_multiplies(cases.with({{"nv_entry", name_of(entry)}, {"layouts", OperandLayouts{a, b}}}), pipeline, data,
                       {a, b});
      }
    }
  }
}

// The pairs of khr.flow, but for products of components, which this extension lacks.
void enumerate_flows(const Capabilities& device, Cases& cases) {
  using namespace generator;
  std::vector<Operation> operations;
  std::ranges::copy_if(all_operations(), std::back_inserter(operations), [](const Operation& x) {
    return x.needs == FeatureSet{} && x.op != Operator::multiply && !x.rewrite;
  });
  std::vector<Operation> takers;
  std::ranges::copy_if(operations, std::back_inserter(takers), &Operation::takes);

  std::vector<Entry> entries = spellable_entries(device);
  std::erase_if(entries, [](const Entry& x) { return !is_float(x.c); });
  for (const auto& [entry, tier] : usual_and_others(cases, "flow", entries, 1)) {
    std::vector<Entry> both{entry};
    std::ranges::copy_if(entries, std::back_inserter(both), [&, &first = entry](const Entry& x) {
      return x.c != first.c &&
             std::tie(x.m, x.n, x.k, x.a, x.b) == std::tie(first.m, first.n, first.k, first.a, first.b);
    });
    for (const Operation& maker : operations) {
      if (!maker.makes()) continue;
      const Program program = paired(device, both, {maker}, takers);
      if (!stores_anything(program)) continue;
      Pipeline pipeline = in_nv_dialect(pipeline_of(device, program, print(program)));
      for (const Type& type : program.types) pipeline.define(name_of(type.matrix), nv_type(type.matrix));
      cases.add(
          {{"nv_entry", name_of(entry)}, {"operation", maker.name}}, pipeline,
          [program](Random& random) { return dispatch_of(program, random); }, tier);
    }
  }
}

constexpr FeatureSet needs{Feature::nv_cooperative_matrix};
const Family multiplies{"nv.mul_add",
                        {.rule = "nv.mul_add khr.mul_add.float_bounds[nv_entry!=s*|u*]",
                         .needs = needs,
                         .quick = Coverage::values,
                         .stalls = true},
                        enumerate_multiplies};
const Family flows{"nv.flow",
                   {.rule = "nv.matrix khr.mul_add.float_bounds",
                    .needs = needs,
                    .quick_only = "operation=load|mul_add",
                    .stalls = true},
                   enumerate_flows};

}  // namespace
}  // namespace coopcheck::nv_matrices
