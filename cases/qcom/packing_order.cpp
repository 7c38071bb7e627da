// No specification orders the narrow values in a 32-bit word. Applications take the order of OpBitcast and of memory,
// and only this family depends on it.
#include "cases/qcom/bitcast.hpp"
#include "cases/qcom/lines.hpp"

namespace coopcheck::qcom_packing_order {
namespace {

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Trip trip : {Trip::to_matrix, Trip::to_array}) {
    for (const LineConversion& conversion : line_conversions(device, trip)) {
      if (conversion.packs())
        add_line_conversion(device, cases.with({{"operation", trip}}), conversion, Packing::lowest_first);
    }
  }
  for (const ArrayBitcast& bitcast : array_bitcasts()) {
    if (bitcast.changes_width())
      add_bitcast(device, cases.with({{"operation", "bitcast"}}), bitcast, Packing::lowest_first);
  }
}

const Family family{"qcom.packing_order", {.rule = "qcom.packing_order", .needs = qcom_features}, enumerate};

}  // namespace
}  // namespace coopcheck::qcom_packing_order
