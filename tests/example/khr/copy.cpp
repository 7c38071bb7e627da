#include "cases/support/family.hpp"

namespace coopcheck::khr_copy {
namespace {

Dispatch copy_dispatch(const MatrixType& type, Layout layout, uint32_t lines, Random& random) {
  const Matrix values = distinct_values(type, random);
  const size_t stride = lines * least_placement(type, layout).stride;
  return {.buffers = buffers(input("in", values, addresses_of(type, {layout, 0, stride})),
                             plain_output("out", type, {exactly(values)})),
          .push_constants = words({stride / bytes_of(type.component)})};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Layout layout : layouts) {
    const Cases in_layout = cases.with({{"layout", layout}});
    for (const MatrixType& type : some_of(in_layout, std::string(name_of(layout)), matrix_types(device))) {
      const Pipeline pipeline =
          matrix_pipeline(device, "khr/copy.comp", type).define("LAYOUT", static_cast<uint32_t>(layout));
      for (const uint32_t lines : {1U, 2U, 5U}) {
        in_layout.add({{"type", type}, {"stride", numbered("lines", lines)}}, pipeline,
                      [=](Random& random) { return copy_dispatch(type, layout, lines, random); });
      }
    }
  }
}

const Family family{
    "khr.copy",
    {.rule = "khr.load.address", .sample = 3, .quick = Coverage::values, .quick_only = "stride=lines1|lines2"},
    enumerate};

}  // namespace
}  // namespace coopcheck::khr_copy
