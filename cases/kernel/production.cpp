// One product as large as a layer of a language model, for each combination of types.
#include <map>

#include "cases/kernel/tiling.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::kernel_production {
namespace {

constexpr Sizes production_sizes{1100, 1024, 4096};
// For the quick tier, and all that a software or simulated device gets. A is still over 64 KiB in any type.
constexpr Sizes small_sizes{140, 72, 512};

const Cap size_cap{"kernel.production",
                   "The tiers of a software or simulated device stop at a product of {} by {} by {}.",
                   {small_sizes.m, small_sizes.n, small_sizes.k},
                   "The large one would take it minutes. An exact name still runs it."};

// Each row of A is one of so many, and each column of B. So the oracle multiplies only these, and the rest is copying.
// 173 sparse columns let every k count even in a bf16 sum.
constexpr uint32_t distinct_rows = 61;
constexpr uint32_t distinct_columns = 173;

// Every run of `distinct` numbers has each once, in an order of its own, so that no shift maps the list onto itself.
std::vector<uint32_t> dealt(uint32_t count, uint32_t distinct, Random& random) {
  std::vector<uint32_t> list;
  while (list.size() < count) std::ranges::copy(permutation(distinct, random), std::back_inserter(list));
  return list;
}

Sizes core_of(const Sizes& sizes) {
  return {std::min(sizes.m, distinct_rows), std::min(sizes.n, distinct_columns), sizes.k};
}

Dispatch dispatch_of(const Tiling& tiling, const Sizes& sizes, Random& random) {
  const Sizes core = core_of(sizes);
  const Multiply data = draw_product(tiling.entry(), core, random);
  const std::vector<uint32_t> rows = dealt(sizes.m, core.m, random);
  const std::vector<uint32_t> columns = dealt(sizes.n, core.n, random);
  const auto in_a = [&](uint32_t i, uint32_t k) { return data.a.bits(rows[i], k); };
  const auto in_b = [&](uint32_t k, uint32_t j) { return data.b.bits(k, columns[j]); };
  const auto in_result = [&](uint32_t i, uint32_t j) { return (size_t{rows[i]} * core.n) + columns[j]; };
  return tiled_dispatch(tiling, sizes,
                        {.a = {data.a.type, tabulate(sizes.m, sizes.k, in_a)},
                         .b = {data.b.type, tabulate(sizes.k, sizes.n, in_b)},
                         .result = rearranged(data.result, tabulate(sizes.m, sizes.n, in_result))});
}

std::optional<Tiling> tiling_of(const Capabilities& device, const Entry& entry) {
  Tiling wanted{.word = uvec4_word, .schedule = prefetch_schedule, .most_subgroups = 8, .most_accumulators = 8};
  if (!wanted.fitted(device, entry)) wanted.word = uvec2_word;
  return wanted.fitted(device, entry);
}

void add_products(const Capabilities& device, const Cases& cases, const Tiling& tiling) {
  const Pipeline pipeline = tiling.pipeline(device, "kernel/tiled.comp");
  const auto add = [&](const Sizes& sizes, Tier tier) {
    if (!has_structure_data(resized(tiling.entry(), core_of(sizes)))) return;
    cases.add({{"entry", tiling.entry()}, {"tile", tiling.staging}, {"problem", sizes}}, pipeline,
              std::bind_front(dispatch_of, tiling, sizes), tier);
  };
  add(small_sizes, Tier::quick);
  if (sampled(cases, !device.identity.is_software() && !device.identity.simulated())) add(production_sizes, Tier::full);
}

void enumerate(const Capabilities& device, Cases& cases) {
  std::vector<Entry> entries = distinct_entries(device);
  std::erase_if(entries, [&](const Entry& entry) { return !tiling_of(device, entry); });
  const std::vector<TieredEntry> usual = usual_and_others(cases, "", entries, 0);
  std::map<Entry, std::vector<Entry>> by_types;
  for (const Entry& entry : entries) by_types[resized(entry, {})].push_back(entry);
  for (const auto& [types, shapes] : by_types) {
    for (const TieredEntry& each : usual_and_others(cases, "", shapes, 0)) {
      const Tier tier = each.entry == usual.front().entry ? Tier::quick : Tier::full;
      if (const auto tiling = tiling_of(device, each.entry)) add_products(device, cases.with({}, tier), *tiling);
    }
  }
}

const Family family{"kernel.production",
                    {.rule = "khr.program.size khr.mul_add.product khr.mul_add.float_bounds", .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_production
