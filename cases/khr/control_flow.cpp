#include "cases/support/control_flow.hpp"

namespace coopcheck {
namespace {

void enumerate(const Capabilities& device, Cases& cases) {
  add_samples(cases, control_flow_samples(device, advertised_subjects(device, 1)));
}

const Family family{"khr.control_flow",
                    {.rule = "SPV_KHR_cooperative_matrix: control flow need only be uniform within the matrix's scope"},
                    enumerate};

}  // namespace
}  // namespace coopcheck
