#include "cases/nv2/matrix_functions.hpp"

namespace coopcheck::nv2_functions {
namespace {

template <auto add>
void enumerate(const Capabilities& device, Cases& cases) {
  add(device, cases, Dialect::nv2);
}

// Only a reduction has the parameters `result` and `data`.
FamilyTraits traits(std::string_view rule, Feature feature, std::string_view witnesses = {}) {
  return {.rule = rule,
          .needs = {Feature::cooperative_matrix, feature},
          .quick = Coverage::values,
          .quick_ignores = "result",
          .witnesses = witnesses,
          .slow = true,
          .joined = "data"};
}

const Family reduce{"nv2.reduce",
                    traits("nv2.reduce.lines[reduction!=2x2] nv2.reduce.2x2[reduction=2x2]", Feature::nv2_reductions,
                           // docs/findings-mesa.md: reductions of a matrix with several granules each way.
                           "matrix=f16_acc,granule=8x8,multiple=x2x2,reduction=column,resize=same"),
                    enumerate<add_reductions>};
const Family per_element{"nv2.per_element",
                         traits("nv2.per_element.arguments[form!=coordinates] nv2.per_element.coordinates",
                                Feature::nv2_per_element_operations),
                         enumerate<add_per_element_operations>};
const Family convert_use{"nv2.convert_use", traits("nv2.convert.use", Feature::nv2_conversions),
                         enumerate<add_use_conversions>};
const Family transpose{"nv2.transpose", traits("nv2.transpose.elements", Feature::nv2_conversions),
                       enumerate<add_transposes>};

}  // namespace
}  // namespace coopcheck::nv2_functions
