#include "cases/generated/flow/flow.hpp"

#include "cases/support/shapes.hpp"

namespace coopcheck::nv2_flow {
namespace {

void enumerate(const Capabilities& device, Cases& cases) {
  if (!can_use_nv2_instructions(device, cases)) return;
  generator::add_nv2_flows(device, cases);
  cases.lacks("any of the instructions of VK_NV_cooperative_matrix2");
}

const Family family{
    "nv2.flow",
    {.rule = "khr.composite.value khr.program.control_flow khr.mul_add.float_bounds[entry!=s*|u*]", .slow = true},
    enumerate};

}  // namespace
}  // namespace coopcheck::nv2_flow
