// A driver may split a flexible multiply into one for each granule. Values in SSA form give it no copy of an operand to
// use as room for the partial sums.
#include "cases/khr/compiler/forms.hpp"
#include "framework/shader/rewrite/rewrite.hpp"

namespace coopcheck::nv2_mul_add_operands {
namespace {

constexpr std::array sides{std::pair{"twice_m", &Entry::m}, std::pair{"twice_n", &Entry::n},
                           std::pair{"twice_k", &Entry::k}};

void enumerate(const Capabilities& device, Cases& cases) {
  const Cases in_ssa = cases.requiring({Feature::nv2_flexible_dimensions}).changing([](Pipeline& pipeline) {
    respell(pipeline, {{Rewrite::inlined, Rewrite::ssa}});
    return true;
  });
  for (const auto& [name, side] : sides) {
    Subjects subjects;
    for (Entry entry : distinct_flexible_entries(device)) {
      if (entry.scope == Scope::subgroup) entry.invocations = 0;
      entry.*side *= 2;
      if (entry.*side <= device.limits.flexible_dimensions_max_dimension) add_distinct(subjects.entries, entry);
    }
    add_mul_add_operands(device, in_ssa.with({{"side", name}}), subjects);
  }
}

const Family family{"nv2.mul_add_operands",
                    {.rule = "khr.mul_add.operands nv2.flexible khr.mul_add.float_bounds[entry!=s*|u*]",
                     .needs = {Feature::cooperative_matrix, Feature::nv2_flexible_dimensions},
                     .quick_only = "side=twice_k,form=c_survives"},
                    enumerate};

}  // namespace
}  // namespace coopcheck::nv2_mul_add_operands
