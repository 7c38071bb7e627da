// The peak rate of each entry.
#include "cases/support/chain.hpp"
#include "cases/throughput/rounds.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::throughput_matrix {
namespace {

constexpr uint32_t rows = 2;

struct Load {
  Entry entry;
  uint32_t columns = 0;    // Of the grid of accumulators.
  uint32_t instances = 0;  // Of the entry's scope, in a workgroup.
  uint32_t workgroups = 0;

  [[nodiscard]] uint32_t checked_products() const { return rows * columns * checked_turns; }
};

// A keeps its even columns and B its odd rows, so that every product is zero though neither operand is.
void append_neutral_tiles(ChainOperands& operands, uint32_t count) {
  const Entry& entry = operands.entry;
  const auto in_a = [](uint32_t /*i*/, uint32_t k) { return k % 2 == 0 ? 1.0 : 0.0; };
  const auto in_b = [](uint32_t k, uint32_t /*j*/) { return k % 2 == 0 ? 0.0 : 1.0; };
  operands.a.insert(operands.a.end(), count, encode(entry.a, tabulate(entry.m, entry.k, in_a)));
  operands.b.insert(operands.b.end(), count, encode(entry.b, tabulate(entry.k, entry.n, in_b)));
}

Dispatch dispatch_of(const Load& load, Random& random) {
  const Entry& entry = load.entry;
  ChainOperands operands(entry, load.columns, load.checked_products(), random);
  append_neutral_tiles(operands, load.columns);
  std::vector<Term> terms(load.checked_products());
  for (uint32_t n = 0; n < terms.size(); ++n) terms[n] = {n % rows, n / rows % load.columns};
  const uint32_t instances = load.instances * load.workgroups;
  const uint64_t multiplies = uint64_t{instances} * rows * load.columns * entry.m * entry.n * entry.k;
  return {.buffers = operands.buffers_with(std::vector(instances, operands.sum(0, terms))),
          .push_constants = round_constants(),
          .workgroups = {load.workgroups, 1, 1},
          .timing = timing_of(matrix_rate_prefix, name_of(entry), entry.result, multiplies)};
}

void add_entry(const Capabilities& device, const Cases& cases, const Entry& entry) {
  const Load load{entry, device.identity.is_software() ? 2U : 4U,
                  entry.scope == Scope::subgroup ? timed_subgroups(device) : 1, timed_workgroups(device)};
  if (chainable({entry}, load.checked_products()).empty()) return;
  Pipeline pipeline = entry_pipeline(device, "throughput/matrix.comp", entry);
  if (entry.scope == Scope::subgroup) {
    pipeline = compute_pipeline(device, pipeline.shader, load.instances);
    define_entry(pipeline, entry);
  }
  pipeline.define("ROWS", rows).define("COLUMNS", load.columns).define("INSTANCES", load.instances);
  define_scalar(pipeline, "SUM", is_float(entry.c) ? Component::f32 : entry.c);
  cases.add({{"entry", entry}}, pipeline, std::bind_front(dispatch_of, load));
}

void enumerate(const Capabilities& device, Cases& cases) {
  const std::vector<Entry> listed = distinct_entries(device);
  for (const Entry& entry : listed) add_entry(device, cases, entry);
  for (const Entry& granule : distinct_flexible_entries(device)) {
    if (std::ranges::count(listed, granule) == 0)
      add_entry(device, cases.requiring({Feature::nv2_flexible_dimensions}), granule);
  }
}

const Cap entry_cap{"throughput.matrix",
                    "It leaves out an entry whose C and result differ, or whose accumulator has 8 bits. A flexible "
                    "entry is timed at its granularity.",
                    {},
                    "A loop can keep the matrix units busy only if each result can be the next C."};

const Family family{
    "throughput.matrix", {.rule = "khr.mul_add.product", .timed = true, .role = Role::multiply}, enumerate};

}  // namespace
}  // namespace coopcheck::throughput_matrix
