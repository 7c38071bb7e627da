#include "cases/support/arithmetic.hpp"
#include "cases/support/family.hpp"

namespace coopcheck {
namespace {

void enumerate(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    for (const Arithmetic operation : all_arithmetic)
      add_arithmetic(device, cases.with({{"type", type}}), type, operation);
  }
}

const Family family{
    "khr.arithmetic",
    {.rule = "SPV_KHR_cooperative_matrix, Arithmetic Instructions; Vulkan, Precision of Individual Operations"},
    enumerate};

}  // namespace
}  // namespace coopcheck
