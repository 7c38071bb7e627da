#include "cases/generated/flow/flow.hpp"

namespace coopcheck::khr_flow {
namespace {

void enumerate(const Capabilities& device, Cases& cases) { generator::add_khr_flows(device, cases); }

const Family family{
    "khr.flow",
    {.rule = "khr.composite.value khr.program.control_flow khr.mul_add.float_bounds[entry!=s*|u*]", .slow = true},
    enumerate};

}  // namespace
}  // namespace coopcheck::khr_flow
