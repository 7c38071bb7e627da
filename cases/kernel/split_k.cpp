// A product whose K is shared out among workgroups, or among the subgroups of one.
#include <bit>

#include "cases/kernel/tiling.hpp"
#include "cases/support/chain.hpp"

namespace coopcheck::kernel_split_k {
namespace {

// Whole slices of K for each part. So the last parts may get less, or nothing.
uint32_t share_of(const Tiling& tiling, const Sizes& sizes, uint32_t parts) {
  return tiles_in(tiles_in(sizes.k, tiling.depth()), parts) * tiling.depth();
}

Dispatch parts_dispatch(const Tiling& tiling, const Sizes& sizes, uint32_t parts, Multiply data) {
  Dispatch dispatch = tiled_dispatch(tiling, sizes, std::move(data), {share_of(tiling, sizes, parts) / tiling.lanes()});
  dispatch.workgroups[2] = parts;
  return dispatch;
}

// Each part leaves its sums in a plane of its own, for a second kernel to add.
Dispatch planes_dispatch(const Tiling& tiling, const Sizes& sizes, uint32_t parts, Random& random) {
  Multiply data = draw_product(tiling.entry(), sizes, random);
  const uint32_t share = share_of(tiling, sizes, parts);
  const Matrix stacked{data.a.type, tabulate(parts * sizes.m, sizes.k, [&](uint32_t i, uint32_t k) {
                         return k / share == i / sizes.m ? data.a.bits(i % sizes.m, k) : 0;
                       })};
  data.result = structure_product(tiling.entry(), stacked, data.b);
  return parts_dispatch(tiling, sizes, parts, std::move(data));
}

// Each part adds its sums to a buffer that starts as C.
Dispatch atomic_dispatch(const Tiling& tiling, const Sizes& sizes, uint32_t parts, Random& random) {
  const Multiply data = structure_multiply(resized(tiling.entry(), sizes), random);
  Dispatch dispatch = parts_dispatch(tiling, sizes, parts, data);
  put(dispatch.buffers[2], data.c, packed_addresses(data.c.type, sizes.m, sizes.n));
  return dispatch;
}

void add_workgroup_parts(const Capabilities& device, const Cases& cases, bool atomic) {
  std::vector<Entry> entries = distinct_entries(device);
  std::erase_if(entries, [&](const Entry& entry) {
    return atomic && (is_float(entry.result) || bytes_of(entry.result) != 4 || entry.c != entry.result);
  });
  const Cases of_form =
      cases.with({{"form", atomic ? "atomic" : "planes"}}, device.identity.is_software() ? Tier::full : Tier::quick);
  for (const TiledCases& each : tiled_cases(device, of_form, {}, entries, 2)) {
    Pipeline pipeline = each.tiling.pipeline(device, "kernel/split_k.comp");
    if (atomic) pipeline.define("ATOMIC");
    uint32_t turn = 0;
    for (const SweepPoint& at : ragged_sweep(each.tiling)) {
      const uint32_t parts = 2 + (turn++ % 3);
      each.cases.add({{"parts", numbered("parts", parts)}, {"problem", at.sizes}}, pipeline,
                     std::bind_front(atomic ? atomic_dispatch : planes_dispatch, each.tiling, at.sizes, parts),
                     at.tier);
    }
  }
}

Dispatch subgroups_dispatch(const Entry& entry, uint32_t steps, Random& random) {
  const ChainOperands operands(entry, steps, steps, random);
  std::vector<Term> terms(steps);
  for (uint32_t step = 0; step < steps; ++step) terms[step] = {step, step};
  return {.buffers = operands.buffers_with({operands.sum(0, terms)}), .push_constants = words({steps})};
}

void add_subgroup_parts(const Capabilities& device, const Cases& cases) {
  constexpr uint32_t most_steps = 11;
  const uint32_t parts = std::min(std::bit_floor(max_subgroups(device)), 4U);
  if (parts < 2) return;
  std::vector<Entry> entries = chainable(distinct_entries(device), most_steps);
  std::erase_if(entries, [&](const Entry& entry) {
    return entry.scope != Scope::subgroup || !has_arithmetic(entry.result) ||
           plain_placement(entry.result_type(), parts).offset > shared_memory_for(device, entry.scope);
  });
  const Cases of_form = cases.with({{"form", "subgroups"}});
  for (const auto& [entry, tier] : usual_and_others(of_form, "split", entries, 3)) {
    Pipeline pipeline = compute_pipeline(device, "kernel/split_k_subgroups.comp", parts);
    define_entry(pipeline, entry);
    for (const uint32_t steps : {1U, 3U, 4U, most_steps}) {
      of_form.add({{"entry", entry},
                   {"parts", numbered("parts", parts)},
                   {"problem", Sizes{entry.m, entry.n, steps * entry.k}}},
                  pipeline, std::bind_front(subgroups_dispatch, entry, steps), tier);
    }
  }
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const bool atomic : {false, true}) add_workgroup_parts(device, cases, atomic);
  add_subgroup_parts(device, cases);
}

const Family family{
    "kernel.split_k",
    {.rule = "khr.mul_add.product khr.mul_add.float_bounds khr.memory.barrier khr.program.other_features",
     .slow = true},
    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_split_k
