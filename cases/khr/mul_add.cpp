#include "cases/support/family.hpp"
#include "cases/support/multiply.hpp"

namespace coopcheck::khr_mul_add {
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

const Family family{"khr.mul_add",
                    {.rule = "khr.mul_add.product khr.mul_add.float_bounds[entry!=s*|u*] "
                             "khr.mul_add.wrap[data=full_range|extremes] bfloat16.matrix[entry=*bf16*] "
                             "float8.matrix[entry=*e4m3*|*e5m2*]",
                     .role = Role::multiply,
                     .operation = BasicOperation::multiply},
                    enumerate};

}  // namespace
}  // namespace coopcheck::khr_mul_add
