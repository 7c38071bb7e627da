// KHR's instructions on the listed types, under each combination of conditions.
#include "cases/conditions/sites.hpp"

namespace coopcheck::khr_conditions {
namespace {

void enumerate(const Capabilities& device, Cases& cases) { add_condition_cases(device, cases, Extension::khr); }

const Family family{"khr.conditions",
                    {.rule = "khr.program.control_flow khr.program.uniform_operands[sites=transfers*] "
                             "khr.mul_add.operands[sites=multiplies*] khr.convert.value[sites=to_*] "
                             "khr.composite.fill[sites=elements*] khr.composite.component[sites=elements*]",
                     .quick = Coverage::all,
                     .whole = true,
                     .lean = true,
                     .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::khr_conditions
