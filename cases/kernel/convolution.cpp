// A convolution as a product whose A exists only in shared memory: a row for each output pixel, a column for each tap
// and channel.
#include <fmt/format.h>

#include "cases/kernel/tiling.hpp"

namespace coopcheck::kernel_convolution {
namespace {

struct Window {
  uint32_t height = 0;  // Of the image.
  uint32_t width = 0;
  uint32_t channel_words = 0;
  uint32_t side = 0;  // Of the filter.
  uint32_t step = 1;
  uint32_t border = 0;
  uint32_t dilation = 1;
  Tier tier = Tier::full;

  [[nodiscard]] uint32_t outputs(uint32_t extent) const {
    return ((extent + (2 * border) - (dilation * (side - 1)) - 1) / step) + 1;
  }
  // Where a tap of an output lies along one axis. Before the image, that wraps to a huge number.
  [[nodiscard]] uint32_t place(uint32_t output, uint32_t tap) const {
    return (output * step) + (tap * dilation) - border;
  }
};

constexpr std::array windows{
    Window{7, 6, 3, 3, 1, 1, 1, Tier::quick},
    Window{9, 11, 1, 3, 2, 2, 2, Tier::quick},
    Window{5, 7, 9, 1},
    Window{8, 9, 2, 3, 2},
    Window{4, 3, 1, 5, 1, 2},
    Window{11, 10, 1, 7, 2, 3},
    Window{8, 12, 2, 4, 4},
};

// The filters outnumber the rows of A here, which makes them the sparse operand. So any of A's values suit the image.
Sizes drawn_sizes(const Sizes& sizes) { return {sizes.n - 1, sizes.n, sizes.k}; }

Dispatch dispatch_of(const Tiling& tiling, const Window& window, const Sizes& sizes, Random& random) {
  const uint32_t channels = window.channel_words * tiling.lanes();
  const uint32_t across = window.outputs(window.width);
  Multiply data = structure_multiply(resized(tiling.entry(), drawn_sizes(sizes)), random);
  const std::vector<uint64_t>& pool = data.a.bits.values;
  const Matrix image{data.a.type, tabulate(window.height * window.width, channels,
                                           [&](uint32_t, uint32_t) { return pool[random.below(pool.size())]; })};
  const Matrix patches{image.type, tabulate(sizes.m, sizes.k, [&](uint32_t pixel, uint32_t k) {
                         const uint32_t y = window.place(pixel / across, k / channels / window.side);
                         const uint32_t x = window.place(pixel % across, k / channels % window.side);
                         const bool inside = y < window.height && x < window.width;
                         return inside ? image.bits((y * window.width) + x, k % channels) : 0;
                       })};
  data.result = structure_product(tiling.entry(), patches, data.b);
  data.a = image;
  return tiled_dispatch(tiling, sizes, std::move(data),
                        {window.height, window.width, window.channel_words, window.side, window.step, window.border,
                         window.dilation, across});
}

void add_windows(const TiledCases& each, const Pipeline& pipeline) {
  const Tiling& tiling = each.tiling;
  for (const Window& window : windows) {
    const uint32_t channels = window.channel_words * tiling.lanes();
    const Sizes sizes{window.outputs(window.height) * window.outputs(window.width), tiling.staging.rows() + window.side,
                      window.side * window.side * channels};
    if (!has_structure_data(resized(tiling.entry(), drawn_sizes(sizes)))) continue;
    const Params params{{"image", fmt::format("h{}_w{}_c{}", window.height, window.width, channels)},
                        {"filter", fmt::format("n{}_f{}_s{}_p{}_d{}", sizes.n, window.side, window.step, window.border,
                                               window.dilation)}};
    each.cases.add(params, pipeline, std::bind_front(dispatch_of, tiling, window, sizes), window.tier);
  }
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Schedule& schedule : {Schedule{}, prefetch_schedule}) {
    const bool is_quick = schedule.prefetch != device.identity.is_software();
    const Cases of_form = cases.with({{"schedule", schedule.name}}, is_quick ? Tier::quick : Tier::full);
    for (const TiledCases& each : tiled_cases(device, of_form, {.schedule = schedule}, distinct_entries(device), 3)) {
      add_windows(each, each.tiling.pipeline(device, "kernel/convolution.comp"));
    }
  }
}

const Family family{
    "kernel.convolution",
    {.rule = "khr.mul_add.product khr.mul_add.float_bounds khr.memory.shared khr.memory.pointee khr.memory.barrier",
     .slow = true},
    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_convolution
