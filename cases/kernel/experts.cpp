// A mixture-of-experts layer: each token picks some experts, and each pick is multiplied by that expert's weights.
#include <fmt/format.h>

#include "cases/kernel/tiling.hpp"

namespace coopcheck::kernel_experts {
namespace {

struct Routing {
  uint32_t tokens = 0;
  uint32_t picks = 0;    // Of each token.
  uint32_t experts = 0;  // Nobody picks the last one.
  Tier tier = Tier::full;
};

std::string name_of(const Routing& routing) {
  return fmt::format("t{}_p{}_e{}", routing.tokens, routing.picks, routing.experts);
}

// Half of all picks go to expert 0, whose rows thus fill several tiles.
Matrix draw_picks(const Routing& routing, Random& random) {
  return {Component::u32, tabulate(routing.tokens, routing.picks, [&](uint32_t, uint32_t) -> uint64_t {
            return random.below(2) == 0 ? 0 : random.below(routing.experts - 1);
          })};
}

Dispatch dispatch_of(const Tiling& tiling, const Routing& routing, const Sizes& sizes, Random& random) {
  const uint32_t slots = routing.tokens * routing.picks;
  Matrix picks;
  Multiply data = draw_until_nonzero([&] {
    // Every token times every expert, of which each pick keeps one part.
    Multiply all = draw_product(tiling.entry(), {sizes.m, routing.experts * sizes.n, sizes.k}, random);
    picks = draw_picks(routing, random);
    all.result =
        rearranged(all.result, tabulate(slots, sizes.n, [&](size_t slot, size_t j) -> size_t {
                     return (((slot / routing.picks * routing.experts) + picks.bits.values[slot]) * sizes.n) + j;
                   }));
    return all;
  });
  Dispatch dispatch = tiled_dispatch(tiling, sizes, std::move(data), {routing.picks});
  dispatch.buffers.push_back(input("picks", picks, packed_addresses(picks.type, routing.tokens, routing.picks)));
  dispatch.workgroups = tiling.staging.workgroups({slots, sizes.n}, routing.experts);
  return dispatch;
}

void add_routings(const TiledCases& each, const Pipeline& pipeline) {
  const Tiling& tiling = each.tiling;
  const uint32_t tile = tiling.staging.tokens();
  for (const Routing& routing : {Routing{tile + 3, 2, 4, Tier::quick}, Routing{1, 3, 5, Tier::quick},
                                 Routing{tile, 1, 2}, Routing{(tile / 2) + 1, 4, 9}}) {
    const Sizes sizes{routing.tokens, tiling.staging.rows() + routing.picks - 1, tiling.depth() + tiling.lanes()};
    if (!has_structure_data(resized(tiling.entry(), sizes))) continue;
    each.cases.add({{"routing", name_of(routing)}, {"problem", sizes}}, pipeline,
                   std::bind_front(dispatch_of, tiling, routing, sizes), routing.tier);
  }
}

void enumerate(const Capabilities& device, Cases& cases) {
  constexpr uint32_t ballot_operations = 0x8;
  const bool has_ballot = (device.limits.subgroup_supported_operations & ballot_operations) != 0;
  for (const bool by_ballot : {false, true}) {
    if (by_ballot && !has_ballot) continue;
    const Cases of_form =
        cases.with({{"search", by_ballot ? "ballot" : "serial"}}, by_ballot == has_ballot ? Tier::quick : Tier::full);
    for (const TiledCases& each : tiled_cases(device, of_form, {}, distinct_entries(device), 3)) {
      Pipeline pipeline = each.tiling.pipeline(device, "kernel/experts.comp");
      add_routings(each, by_ballot ? pipeline.define("BY_BALLOT") : pipeline);
    }
  }
}

const Family family{
    "kernel.experts",
    {.rule = "khr.mul_add.product khr.mul_add.float_bounds khr.memory.shared khr.memory.pointee khr.memory.barrier",
     .slow = true},
    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_experts
