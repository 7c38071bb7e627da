// The Q6_K product, through matrices and without them.
#include "cases/kernel/block_product.hpp"
#include "cases/kernel/staging.hpp"
#include "cases/support/family.hpp"

namespace coopcheck::kernel_q6k {
namespace {

void enumerate_staged(const Capabilities& device, Cases& cases) {
  for (const Staging& staging : stagings(device, 2)) {
    const Entry& entry = staging.entry;
    const Pipeline pipeline = staged_pipeline(device, "kernel/q6k.comp", staging);
    const std::vector<uint32_t> tokens = edges_around({entry.m, staging.tokens()});
    const std::vector<uint32_t> rows = edges_around({entry.n, staging.rows()});
    for (const BlockProblem& problem : block_problems(BlockFormat::q6k, entry, tokens, rows)) {
      const auto prepare = [=](Random& random) {
        return block_dispatch(problem, staging.entry, staging.workgroups(problem.sizes, problem.batches()), random);
      };
      cases.with({{"entry", entry}, {"tile", staging}}).add(params_of(problem), pipeline, prepare, problem.tier);
    }
  }
}

void enumerate_control(const Capabilities& device, Cases& cases) {
  constexpr Entry arithmetic{.a = Component::f32, .b = Component::f32, .c = Component::f32, .result = Component::f32};
  const Pipeline pipeline = compute_pipeline(device, "kernel/q6k_control.comp");
  const uint32_t width = device.limits.subgroup_size;
  for (const BlockProblem& problem : block_problems(BlockFormat::q6k, arithmetic, {1, 2, 5}, edges_around({width}))) {
    const std::array workgroups{tiles_in(problem.sizes.n, width), problem.sizes.m, problem.batches()};
    const auto prepare = [=](Random& random) { return block_dispatch(problem, arithmetic, workgroups, random); };
    cases.add(params_of(problem), pipeline, prepare, problem.tier);
  }
}

const Family staged{"kernel.q6k",
                    {.rule = "khr.mul_add.product khr.mul_add.float_bounds khr.memory.barrier",
                     .quick = Coverage::values,
                     .lean = true,
                     .slow = true,
                     .control = "kernel.q6k_control"},
                    enumerate_staged};

const Family control{
    "kernel.q6k_control", {.rule = "khr.program.scalar", .quick = Coverage::values, .slow = true}, enumerate_control};

}  // namespace
}  // namespace coopcheck::kernel_q6k
