#include "cases/support/family.hpp"

#include "framework/model/cap.hpp"

namespace coopcheck::maintenance1_coordinates {
namespace {

const Cap type_cap{"maintenance1.coordinates|*.per_element",
                   "They leave out bf16 and fp8.",
                   {},
                   "The specifications of those types list the instructions that may take them, and these are "
                   "not named."};

void enumerate(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    if (!has_arithmetic(type.component)) continue;
    cases.add({{"type", type}}, matrix_pipeline(device, "maintenance1/coordinates.comp", type), [=](Random& random) {
      const Matrix wanted = distinct_values(type, random);
      const Matrix replaced = distinct_values(type, random);
      return Dispatch{.buffers = buffers(plain_input("in", type, {wanted, replaced}),
                                         plain_output("out", type, {exactly(wanted)}))};
    });
  }
}

const Family family{
    "maintenance1.coordinates",
    {.rule = "maintenance1.coordinates", .needs = {Feature::cooperative_matrix, Feature::maintenance1_get_coordinate}},
    enumerate};

}  // namespace
}  // namespace coopcheck::maintenance1_coordinates
