// The rate of a shader without matrices, in each type that an entry accumulates in.
#include "cases/throughput/rounds.hpp"

namespace coopcheck::throughput_plain {
namespace {

constexpr uint32_t vectors = 8;
constexpr uint32_t scalars = 4 * vectors;
// The multiply-adds of each scalar in a turn, so that the loop's own instructions count for little.
constexpr uint32_t steps = 4;

// Each step of the checked round adds one. No sum is inexact, even in f16.
Dispatch dispatch_of(Component type, uint32_t invocations, uint32_t workgroups, Random& random) {
  const Reals starts = tabulate(invocations, scalars, [&](uint32_t, uint32_t) { return 1.0 * random.below(4); });
  const Reals operands = tabulate(2, 2, [](uint32_t round, uint32_t i) { return round == 1 && i == 1 ? 0.0 : 1.0; });
  const Reals sums = tabulate(workgroups, invocations, [&](uint32_t /*workgroup*/, uint32_t invocation) {
    double sum = scalars * steps * checked_turns;
    for (uint32_t k = 0; k < scalars; ++k) sum += starts(invocation, k);
    return sum;
  });
  const auto packed = [&](const Reals& values) { return packed_addresses(type, values.rows, values.columns); };
  const uint64_t multiplies = uint64_t{workgroups} * invocations * scalars * steps;
  return {.buffers = buffers(input("starts", encode(type, starts), packed(starts)),
                             input("operands", encode(type, operands), packed(operands)),
                             output("out", exactly(encode(type, sums)), packed(sums))),
          .push_constants = round_constants(),
          .workgroups = {workgroups, 1, 1},
          .timing = timing_of(plain_rate_prefix, name_of(type), type, multiplies)};
}

void enumerate(const Capabilities& device, Cases& cases) {
  std::set<Component> types;
  for (const auto& entries : {distinct_entries(device), distinct_flexible_entries(device)}) {
    for (const Entry& entry : entries) types.insert(plain_type_of(entry));
  }
  const uint32_t subgroups = timed_subgroups(device);
  for (const Component type : types) {
    Pipeline pipeline = compute_pipeline(device, "throughput/plain.comp", subgroups);
    define_scalar(pipeline, "X", type);
    pipeline.define("VECTOR", glsl_vector(type, 4)).define("VECTORS", vectors).define("STEPS", steps);
    pipeline.define("MULTIPLY_ADD(x, y, z)", is_float(type) ? "fma(x, y, z)" : "x * y + z");
    cases.add({{"component", type}}, pipeline,
              std::bind_front(dispatch_of, type, subgroups * device.limits.subgroup_size, timed_workgroups(device)));
  }
}

const Family family{"throughput.plain", {.rule = "khr.program.scalar", .timed = true}, enumerate};

}  // namespace
}  // namespace coopcheck::throughput_plain
