#include "cases/nv2/matrix_functions.hpp"

namespace coopcheck::maintenance1_functions {
namespace {

template <auto add>
void enumerate(const Capabilities& device, Cases& cases) {
  add(device, cases, Dialect::maintenance1);
}

// Only a reduction has the parameters `result` and `data`.
FamilyTraits traits(std::string_view rule, Feature feature) {
  return {.rule = rule,
          .needs = {Feature::cooperative_matrix, feature},
          .quick = Coverage::values,
          .quick_ignores = "result",
          .joined = "data"};
}

const Family reduce{"maintenance1.reduce", traits("maintenance1.reduce", Feature::maintenance1_reductions),
                    enumerate<add_reductions>};
const Family per_element{"maintenance1.per_element",
                         traits("maintenance1.per_element", Feature::maintenance1_per_element_operations),
                         enumerate<add_per_element_operations>};
const Family convert_use{"maintenance1.convert_use",
                         traits("maintenance1.convert.use", Feature::maintenance1_conversions),
                         enumerate<add_use_conversions>};
const Family transpose{"maintenance1.transpose", traits("maintenance1.transpose", Feature::maintenance1_conversions),
                       enumerate<add_transposes>};

}  // namespace
}  // namespace coopcheck::maintenance1_functions
