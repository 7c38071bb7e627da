#include "cases/support/family.hpp"

namespace coopcheck {
namespace {

void enumerate(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    // The specifications of bf16 and fp8 list what their matrices allow, and predate this instruction.
    if (!has_arithmetic(type.component)) continue;
    cases.add({{"type", type}}, matrix_pipeline(device, "maintenance1/coordinates.comp", type), [=](Random& random) {
      const Matrix wanted = distinct_values(type, random);
      const Matrix replaced = distinct_values(type, random);
      return Dispatch{.buffers = buffers(plain_input("in", type, {wanted, replaced}),
                                         plain_output("out", type, {exactly(wanted)}))};
    });
  }
}

const Family family{"maintenance1.coordinates",
                    {.rule = "GL_EXT_cooperative_matrix_maintenance1, coopMatGetCoordinateEXT",
                     .needs = {Feature::cooperative_matrix, Feature::maintenance1_get_coordinate}},
                    enumerate};

}  // namespace
}  // namespace coopcheck
