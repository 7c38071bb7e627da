#include "cases/support/family.hpp"
#include "cases/support/multiply.hpp"

namespace coopcheck {
namespace {

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Entry& entry : distinct_entries(device)) {
    for (const Layout a : layouts) {
      for (const Layout b : layouts) {
        const OperandLayouts operands{a, b};
        add_multiplies(cases.with({{"entry", entry}, {"layouts", operands}}),
                       multiply_pipeline(device, entry, operands), entry, operands);
      }
    }
  }
}

const Family family{"khr.mul_add", {.rule = "SPV_KHR_cooperative_matrix, OpCooperativeMatrixMulAddKHR"}, enumerate};

}  // namespace
}  // namespace coopcheck
