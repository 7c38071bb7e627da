// A staged GEMM with 4-bit weights: Y (m×n) = X (m×k) · Wᵀ.
#include "cases/kernel/operands.hpp"
#include "cases/kernel/q4_data.hpp"
#include "cases/kernel/staging.hpp"
#include "cases/support/family.hpp"
#include "reference/q4_planes.hpp"

namespace coopcheck::kernel_q4_staged {
namespace {

Dispatch dispatch_of(const Staging& staging, const Sizes& sizes, Q4Data data) {
  return {
      .buffers = buffers(Buffer{.name = "w", .bytes = std::move(data.planes)},
                         input("x", encode(Component::f32, data.x), packed_addresses(Component::f32, sizes.m, sizes.k)),
                         output("y", std::move(data.result), packed_addresses(Component::f32, sizes.m, sizes.n)),
                         uniform_buffer("sizes", {sizes.m, sizes.n, sizes.k})),
      .workgroups = staging.workgroups(sizes)};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Staging& staging : stagings(device, cases.is_lean() ? 2 : 4)) {
    const Entry& entry = staging.entry;
    const Pipeline pipeline = staged_pipeline(device, "kernel/q4_staged.comp", staging);
    const auto add = [&](const char* kind, auto make_data, uint32_t tokens, uint32_t rows, uint32_t groups, Tier tier) {
      const Sizes sizes{tokens, rows, groups * q4_group_size};
      const auto prepare = [=](Random& random) {
        return dispatch_of(staging, sizes, draw_until_nonzero([&] { return make_data(staging.entry, sizes, random); }));
      };
      cases.add({{"entry", entry}, {"tile", staging}, {"sweep", kind}, {"problem", sizes}}, pipeline, prepare, tier);
    };

    const std::vector<uint32_t> tokens = edges_around({entry.m, staging.tokens()});
    for (const SweepPoint& at : output_sweep(tokens, edges_around({entry.n, staging.rows()}), 9)) {
      add("edges", q4_structure_data, at.sizes.m, at.sizes.n, q4_groups(entry, at.sizes), at.tier);
    }
    // Codes straddle bytes at every phase.
    for (uint32_t groups = 1; groups <= 9; ++groups) {
      add("groups", q4_structure_data, staging.tokens(), staging.rows() + 3, groups, Tier::full);
      add("one_hot", q4_one_hot_data, groups * q4_group_size, staging.rows(), groups,
          groups == 2 ? Tier::quick : Tier::full);
    }
    add("grid", q4_structure_data, (2 * staging.tokens()) + 1, (2 * staging.rows()) + 1, 2, Tier::full);
    add("long", q4_structure_data, staging.tokens(), staging.rows(), 4096 / q4_group_size, Tier::full);
    add("dense", q4_dense_data, entry.m, entry.n, 1, Tier::quick);
  }
}

const Family family{"kernel.q4_staged",
                    {.rule = "khr.mul_add.product khr.mul_add.float_bounds khr.memory.barrier",
                     .quick = Coverage::values,
                     .lean = true,
                     .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_q4_staged
