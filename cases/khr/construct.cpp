#include "cases/support/family.hpp"

namespace coopcheck::khr_construct {
namespace {

Dispatch construct_dispatch(const MatrixType& type, Layout layout, Random& random) {
  const Matrix value = distinct_values(type.component, 1, 1, random);
  const size_t stride = least_placement(type, layout).stride + required_alignment(type, layout);
  const Matrix filled{type.component, {type.rows, type.columns, value.bits(0, 0)}};
  return {.buffers = buffers(input("value", value, packed_addresses(type.component, 1, 1), 16),
                             output("out", exactly(filled), addresses_of(type, {layout, 0, stride}))),
          .push_constants = words({stride / bytes_of(type.component)})};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    for (const Layout layout : layouts) {
      cases.add({{"type", type}, {"layout", layout}},
                matrix_pipeline(device, "khr/construct.comp", type).define("LAYOUT", static_cast<uint32_t>(layout)),
                [=](Random& random) { return construct_dispatch(type, layout, random); });
    }
  }
}

const Family family{"khr.construct", {.rule = "khr.composite.fill", .operation = BasicOperation::fill}, enumerate};

}  // namespace
}  // namespace coopcheck::khr_construct
