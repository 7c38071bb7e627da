#include "cases/support/family.hpp"

#include "cases/support/workload.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::maintenance1_coordinates {
namespace {

const Cap type_cap{"maintenance1.*coordinates|*.per_element",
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

void enumerate_real(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    if (!has_arithmetic(type.component)) continue;
    const uint32_t invocations = type.scope == Scope::workgroup ? type.invocations : device.limits.subgroup_size;
    cases.add({{"type", type}}, matrix_pipeline(device, "maintenance1/real_coordinates.comp", type),
              [=](Random& random) {
                return Dispatch{.buffers = buffers(plain_input("in", type, {distinct_values(type, random)}),
                                                   word_output("reports", std::vector<uint32_t>(invocations, 1)))};
              });
  }
}

constexpr FeatureSet needs{Feature::cooperative_matrix, Feature::maintenance1_get_coordinate};
const Family family{"maintenance1.coordinates", {.rule = "maintenance1.coordinates", .needs = needs}, enumerate};
const Family real{"maintenance1.real_coordinates",
                  {.rule = "maintenance1.coordinates.real", .needs = needs, .quick_only = "type=f16*"},
                  enumerate_real};

}  // namespace
}  // namespace coopcheck::maintenance1_coordinates
