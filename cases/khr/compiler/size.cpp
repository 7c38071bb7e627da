#include "cases/khr/compiler/size.hpp"

namespace coopcheck {
namespace {

void enumerate(const Capabilities& device, Cases& cases) {
  add_accumulator_arrays(device, cases);
  add_long_chains(device, cases);
}

const Family size_family{
    "khr.size", {.rule = "khr.program.size khr.mul_add.operands", .slow = true, .slowest = true}, enumerate};

}  // namespace
}  // namespace coopcheck
