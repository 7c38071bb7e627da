// NV2's instructions, and KHR's on the types that only NV2 has, under each combination of conditions.
#include "cases/conditions/sites.hpp"

namespace coopcheck::nv2_conditions {
namespace {

void enumerate(const Capabilities& device, Cases& cases) {
  add_condition_cases(device, cases, Extension::nv2);
  cases.lacks("NV2's instructions or types");
}

const Family family{
    "nv2.conditions",
    {.rule = "khr.program.control_flow nv2.tensor.address[sites=tensors*] nv2.reduce.lines[sites=reduce*] "
             "nv2.per_element.coordinates[sites=per_element*] nv2.transpose.elements[sites=transpose*] "
             "nv2.convert.use[type=*_acc_*,sites=to_*_a_*|to_*_b_*] nv2.workgroup[type=*_wg*]",
     .quick = Coverage::all,
     .whole = true,
     .lean = true,
     .slow = true},
    enumerate};

}  // namespace
}  // namespace coopcheck::nv2_conditions
