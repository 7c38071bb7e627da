#include "cases/support/conversion.hpp"
#include "cases/support/family.hpp"

namespace coopcheck {
namespace {

// A bitcast is the conversion between integers of one width.
template <bool bitcasts>
void enumerate(const Capabilities& device, Cases& cases) {
  for (const auto& [from, to] : convertible_pairs(matrix_types(device))) {
    const bool is_bitcast = is_integer(from.component) && is_integer(to.component) && from.bytes() == to.bytes();
    if (is_bitcast == bitcasts) add_conversion(device, cases.with({{"type", from}}), from, to);
  }
  cases.lacks("two suitable matrix types that differ only in their component type");
}

const Family convert{
    "khr.convert",
    {.rule = "SPV_KHR_cooperative_matrix, Conversion Instructions; Vulkan, Precision of Individual Operations"},
    enumerate<false>};
const Family bitcast{"khr.bitcast", {.rule = "SPV_KHR_cooperative_matrix, OpBitcast"}, enumerate<true>};

}  // namespace
}  // namespace coopcheck
