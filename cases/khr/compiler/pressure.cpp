#include <fmt/format.h>

#include "cases/support/chain.hpp"
#include "cases/support/family.hpp"
#include "framework/model/cap.hpp"
#include "reference/elementwise.hpp"

// A software driver's compile time grows steeply with the multiplies that a shader spells out. So the forms that run
// out of registers are rings, which keep any number of matrices live around a single multiply.
namespace coopcheck::khr_pressure {
namespace {

// A form's size, and on how many of the device's entries or types it is tried.
struct Size {
  uint32_t count = 0;
  size_t subjects = 0;
  Tier tier = Tier::quick;
};

std::string each_of(uint32_t count) {
  std::string calls;
  for (uint32_t n = 0; n < count; ++n)
    calls += fmt::format("F({}, {}) ", n, n + 1 < count ? std::to_string(n + 1) : "first");
  return calls;
}

// Each tile passes through every place of the ring, and they are stored in reverse.
Dispatch ring_dispatch(const MatrixType& type, uint32_t count, Random& random) {
  std::vector<Matrix> tiles;
  std::vector<Expected> results(count);
  for (uint32_t n = 0; n < count; ++n) {
    tiles.push_back(distinct_values(type, random));
    results[count - 1 - n] = exactly(tiles.back());
  }
  return {.buffers = buffers(plain_input("in", type, tiles), plain_output("out", type, std::move(results))),
          .push_constants = words({count})};
}

// One round loads the accumulators, and each of two more adds a product to them.
Dispatch accumulator_ring_dispatch(const Entry& entry, uint32_t count, Random& random) {
  const ChainOperands operands(entry, count, 2, random);
  std::vector<Expected> results;
  results.reserve(count);
  for (uint32_t n = 0; n < count; ++n)
    results.push_back(operands.sum(n, {{(n + count) % 3, (n + count) % 2}, {(n + (2 * count)) % 3, n % 2}}));
  return {.buffers = operands.buffers_with(std::move(results)), .push_constants = words({count})};
}

constexpr uint32_t grid_turns = 3;

// Each A is reused along a row of accumulators, and each B down a column.
Dispatch grid_dispatch(const Entry& entry, uint32_t rows, uint32_t columns, Random& random) {
  const ChainOperands operands(entry, (rows * columns) + grid_turns, grid_turns, random);
  std::vector<Expected> results;
  for (uint32_t cell = 0; cell < rows * columns; ++cell) {
    std::vector<Term> terms;
    terms.reserve(grid_turns);
    for (uint32_t turn = 0; turn < grid_turns; ++turn)
      terms.push_back({turn + (cell / columns), turn + (cell % columns)});
    results.push_back(operands.sum(cell, terms));
  }
  return {.buffers = operands.buffers_with(std::move(results)), .push_constants = words({grid_turns})};
}

constexpr uint32_t short_run = 200;
constexpr uint32_t long_run = 2500;
const Cap chain_cap{"khr.pressure",
                    "A chain runs at most {} multiplies, or {} on integers, and fewer if its accumulator is "
                    "narrow.",
                    {short_run, long_run},
                    "Only integer sums stay exact for so long."};

// As many turns as the accumulator can take, up to `most` multiplies.
template <uint32_t most>
Dispatch chain_dispatch(const Entry& entry, uint32_t unrolled, Random& random) {
  const uint32_t turns = std::max(std::min(longest_chain(entry), most) / unrolled, 1U);
  const ChainOperands operands(entry, 3, turns * unrolled, random);
  std::vector<Term> terms;
  terms.reserve(size_t{turns} * unrolled);
  for (uint32_t step = 0; step < turns * unrolled; ++step)
    terms.push_back({((step / unrolled) + (step % unrolled)) % 3, 0});
  return {.buffers = operands.buffers_with({operands.sum(0, terms)}), .push_constants = words({turns})};
}

// The operands are small, so that the chain is exact in any order.
Dispatch element_chain_dispatch(const MatrixType& type, uint32_t count, Random& random) {
  std::vector<Matrix> tiles(4);
  for (Matrix& tile : tiles) tile = encode(type.component, small_multiples(type.rows, type.columns, 30, 1, random));
  Expected result = exactly(tiles[0]);
  for (uint32_t n = 0; n < count; ++n) result = elementwise(Arithmetic::subtract, tiles[(n % 3) + 1], result.ideal);
  return {.buffers = buffers(plain_input("in", type, tiles), plain_output("out", type, {std::move(result)}))};
}

// Only the first subject may be in the quick tier.
template <class Subject>
void add_form(const Capabilities& device, Cases& cases, std::string_view form, const char* shader, Size size,
              const std::vector<Subject>& subjects, Dispatch (*dispatch)(const Subject&, uint32_t, Random&)) {
  const std::string name = numbered(form, size.count);
  const Cases of_form = cases.with({{"form", name}});
  for (const Subject& subject : some_of(of_form, name, subjects, size.subjects)) {
    const auto add = [&](const char* key, Pipeline pipeline) {
      of_form.add({{key, subject}}, pipeline.define("EACH(F)", each_of(size.count)),
                  std::bind_front(dispatch, subject, size.count), std::exchange(size.tier, Tier::full));
    };
    if constexpr (std::is_same_v<Subject, Entry>) {
      add("entry", entry_pipeline(device, shader, subject));
    } else {
      add("type", matrix_pipeline(device, shader, subject));
    }
  }
}

void add_grid(const Capabilities& device, Cases& cases, uint32_t rows, Size columns) {
  std::map<std::string, std::string> lists;
  for (uint32_t i = 0; i < rows; ++i) lists["EACH_ROW(F)"] += fmt::format("F({}) ", i);
  for (uint32_t j = 0; j < columns.count; ++j) {
    lists["EACH_COLUMN(F)"] += fmt::format("F({}) ", j);
    for (uint32_t i = 0; i < rows; ++i) lists["EACH_CELL(F)"] += fmt::format("F({}, {}) ", i, j);
  }
  const std::string name = fmt::format("grid{}x{}", rows, columns.count);
  for (const Entry& entry : some_of(cases, name, chainable(distinct_entries(device), grid_turns), columns.subjects)) {
    Pipeline pipeline = entry_pipeline(device, "khr/pressure/grid.comp", entry).define("COLUMNS", columns.count);
    pipeline.defines.insert(lists.begin(), lists.end());
    cases.add(
        {{"form", name}, {"entry", entry}}, pipeline,
        [=](Random& random) { return grid_dispatch(entry, rows, columns.count, random); },
        std::exchange(columns.tier, Tier::full));
  }
}

void enumerate(const Capabilities& device, Cases& cases) {
  const std::vector<Entry> entries = distinct_entries(device);
  std::vector<MatrixType> types = matrix_types(device);
  for (const Size size : {Size{24, 6, Tier::full}, Size{72, 3}}) {
    add_form(device, cases, "ring", "khr/pressure/ring.comp", size, types, ring_dispatch);
  }
  for (const Size size : {Size{10, 6, Tier::full}, Size{40, 3}}) {
    add_form(device, cases, "accumulator_ring", "khr/pressure/accumulator_ring.comp", size, chainable(entries, 2),
             accumulator_ring_dispatch);
  }
  // A software device's quick tier has one grid, and one short chain.
  const Tier only_on_gpus = device.identity.is_software() ? Tier::full : Tier::quick;
  add_grid(device, cases, 1, {2, 6});
  add_grid(device, cases, 2, {1, 6, only_on_gpus});
  add_grid(device, cases, 2, {2, 6, only_on_gpus});
  add_grid(device, cases, 4, {4, 1, Tier::full});
  for (const Size size : {Size{1, 8, only_on_gpus}, Size{2, 6}, Size{4, 1, Tier::full}}) {
    add_form(device, cases, "chain", "khr/pressure/chain.comp", size, chainable(entries, size.count),
             chain_dispatch<short_run>);
  }
  std::vector<Entry> enduring = chainable(entries, long_run);
  std::erase_if(enduring, [](const Entry& entry) { return longest_chain(entry) < long_run; });
  add_form(device, cases, "long_chain", "khr/pressure/chain.comp", {1, 2}, enduring, chain_dispatch<long_run>);
  std::erase_if(types, [](const MatrixType& type) { return !has_arithmetic(type.component); });
  add_form(device, cases, "element_chain", "khr/pressure/element_chain.comp", {16, 4}, types, element_chain_dispatch);
}

const Family family{"khr.pressure",
                    {.rule = "khr.program.live_matrices khr.mul_add.float_bounds[entry!=s*|u*]", .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::khr_pressure
