// A product with the next layer's work fused on: a bias, an activation, and statistics from float subgroup reductions.
#include "cases/kernel/tiling.hpp"

namespace coopcheck::kernel_epilogue {
namespace {

// How the invocations that share a row combine their values. The shader defines all three ways.
struct Reducer {
  std::string_view name;
  const char* macro;
  uint32_t operations;  // VkSubgroupFeatureFlags
  uint32_t lanes;       // For each row; 0 stands for the whole subgroup.
  Tier tier;
};

constexpr std::array reducers{Reducer{"whole_subgroup", "BY_SUBGROUP", 0x4, 0, Tier::quick},
                              Reducer{"clusters", "BY_CLUSTER", 0x40, 4, Tier::full},
                              Reducer{"shuffles", "BY_SHUFFLE", 0x10, 4, Tier::quick}};

constexpr double activation_floor = -1;

Buffer floats(std::string name, const Reals& values) {
  return output(std::move(name), within(Component::f32, points(values)),
                packed_addresses(Component::f32, values.rows, values.columns));
}

// The shader rounds each result to whole units, so that all that follows is exact in any order.
Dispatch dispatch_of(const Tiling& tiling, const Sizes& sizes, Random& random) {
  const Entry& entry = tiling.entry();
  Multiply data = structure_multiply(resized(entry, sizes), random);
  const Matrix bias = first_row_repeated(data.c, 1);
  const Reals units =
      map_grid(decode(structure_product(entry, data.a, data.b, first_row_repeated(bias, sizes.m)).ideal),
               [](double value) { return std::max(value, activation_floor) / structure_unit; });

  const uint32_t blocks = tiles_in(sizes.n, entry.n);
  Reals peaks(sizes.m, blocks, activation_floor / structure_unit);
  Reals totals(sizes.m, blocks);
  for (uint32_t i = 0; i < sizes.m; ++i) {
    for (uint32_t j = 0; j < sizes.n; ++j) {
      peaks(i, j / entry.n) = std::max(peaks(i, j / entry.n), units(i, j));
      totals(i, j / entry.n) += units(i, j);
    }
  }
  const Reals shifted =
      tabulate(sizes.m, sizes.n, [&](uint32_t i, uint32_t j) { return units(i, j) - peaks(i, j / entry.n); });
  data.result = within(Component::f32, points(shifted));

  Dispatch dispatch = tiled_dispatch(tiling, sizes, std::move(data));
  const Matrix whole_tiles = zero_padded(bias, {.rows = 1, .columns = tiling.staging.rows()});
  dispatch.buffers.push_back(input("bias", whole_tiles, packed_addresses(bias.type, 1, whole_tiles.columns())));
  dispatch.buffers.push_back(floats("peaks", peaks));
  dispatch.buffers.push_back(floats("totals", totals));
  return dispatch;
}

void enumerate(const Capabilities& device, Cases& cases) {
  std::vector<Entry> entries = distinct_entries(device);
  std::erase_if(entries, [](const Entry& entry) {
    return entry.c != entry.result || (entry.c != Component::f16 && entry.c != Component::f32);
  });
  const Limits& limits = device.limits;
  for (const Reducer& reducer : reducers) {
    if ((reducer.operations & limits.subgroup_supported_operations) == 0 || reducer.lanes > limits.subgroup_size)
      continue;
    const Tier tier = device.identity.is_software() && reducer.lanes != 0 ? Tier::full : reducer.tier;
    for (const TiledCases& each :
         tiled_cases(device, cases.with({{"reduction", reducer.name}}, tier), {}, entries, 2)) {
      Pipeline pipeline = each.tiling.pipeline(device, "kernel/epilogue.comp");
      pipeline.define(reducer.macro).define("ROW_LANES", reducer.lanes != 0 ? reducer.lanes : limits.subgroup_size);
      for (const SweepPoint& at : ragged_sweep(each.tiling)) {
        each.cases.add({{"problem", at.sizes}}, pipeline, std::bind_front(dispatch_of, each.tiling, at.sizes), at.tier);
      }
    }
  }
}

const Family family{
    "kernel.epilogue",
    {.rule = "khr.mul_add.product khr.mul_add.float_bounds khr.composite.component khr.program.other_features",
     .slow = true},
    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_epilogue
