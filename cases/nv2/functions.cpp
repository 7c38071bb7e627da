#include "cases/nv2/matrix_functions.hpp"

namespace coopcheck {
namespace {

template <auto add>
void enumerate(const Capabilities& device, Cases& cases) {
  add(device, cases, Dialect::nv2);
}

// Only a reduction has the parameters `result` and `data`.
FamilyTraits traits(std::string_view rule, Feature feature) {
  return {.rule = rule,
          .needs = {Feature::cooperative_matrix, feature},
          .quick = Coverage::values,
          .quick_ignores = "result",
          .slow = true,
          .joined = "data"};
}

const Family reduce{"nv2.reduce",
                    traits("SPV_NV_cooperative_matrix2, OpCooperativeMatrixReduceNV", Feature::nv2_reductions),
                    enumerate<add_reductions>};
const Family per_element{
    "nv2.per_element",
    traits("SPV_NV_cooperative_matrix2, OpCooperativeMatrixPerElementOpNV", Feature::nv2_per_element_operations),
    enumerate<add_per_element_operations>};
const Family convert_use{"nv2.convert_use",
                         traits("SPV_NV_cooperative_matrix2, OpCooperativeMatrixConvertNV", Feature::nv2_conversions),
                         enumerate<add_use_conversions>};
const Family transpose{"nv2.transpose",
                       traits("SPV_NV_cooperative_matrix2, OpCooperativeMatrixTransposeNV", Feature::nv2_conversions),
                       enumerate<add_transposes>};

}  // namespace
}  // namespace coopcheck
