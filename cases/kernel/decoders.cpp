// Y = X·Wᵀ, where tensor loads decode the quantised W: one weight a call, or several.
#include <fmt/format.h>

#include <numeric>

#include "cases/kernel/block_product.hpp"
#include "cases/kernel/nv2_tiles.hpp"
#include "cases/kernel/q4_data.hpp"
#include "cases/support/family.hpp"

namespace coopcheck::kernel_decoders {
namespace {

// No block format stands for the 4-bit planes, whose tensor is the plane of nibbles.
using Format = std::optional<BlockFormat>;
constexpr BlockInfo nibble_plane{.name = "q4_planes", .weights = q4_group_size, .bytes = q4_group_size / 2};

struct Kernel {
  Entry tile;
  Format format;
  Use weights{};       // A, or B through a transposing view.
  uint32_t lanes = 1;  // Of the vector decoder, if there is one.
  bool may_unroll = false;

  [[nodiscard]] const BlockInfo& block() const { return format ? info_of(*format) : nibble_plane; }
  [[nodiscard]] uint32_t tokens() const { return weights == Use::a ? tile.n : tile.m; }
  [[nodiscard]] uint32_t rows() const { return weights == Use::a ? tile.m : tile.n; }
  [[nodiscard]] Tier tier() const { return may_unroll ? Tier::full : tier_of(tile); }
  [[nodiscard]] std::array<uint32_t, 3> workgroups(const Sizes& sizes, uint32_t batches) const {
    return {tiles_in(sizes.n, rows()), tiles_in(sizes.m, tokens()), batches};
  }
  [[nodiscard]] Params params() const {
    Params all{{"format", block().name}, {"entry", tile}, {"weights", weights}};
    if (lanes > 1) all.emplace_back("lanes", numbered("v", lanes));
    if (may_unroll) all.emplace_back("loop", "unrolled");
    return all;
  }
};

std::vector<Entry> tiles_of(const Capabilities& device, const Cases& cases) {
  // A workgroup's K overhangs an odd number of the small blocks.
  std::vector<Entry> tiles = flexible_tiles(device, [](const Entry& granules) {
    const uint32_t scale = granules.scope == Scope::workgroup ? 2 : 1;
    return Sizes{scale * granules.m, granules.n, 2 * scale * granules.k};
  });
  if (!sampled(cases, tiles.empty())) return tiles;
  for (const Entry& entry : convertible_entries(distinct_entries(device))) add_distinct(tiles, entry);
  return tiles;
}

void define_kernel(Pipeline& pipeline, const Kernel& kernel) {
  const BlockInfo& block = kernel.block();
  define_matrix(pipeline, "Y", with_f32_accumulators(kernel.tile).result_type());
  pipeline.require(scalar_features(Component::u8)).require({Feature::buffer_device_address});
  pipeline.define(std::string("FORMAT_").append(block.name)).define("BLOCK_WEIGHTS", block.weights);
  pipeline.define("BLOCK_BYTES", block.bytes).define("BLOCK_ALIGNMENT", std::gcd(block.bytes, 16U));
  if (kernel.weights == Use::a) pipeline.define("WEIGHTS_ARE_A");
  if (kernel.may_unroll) pipeline.define("MAY_UNROLL");
  if (kernel.lanes == 1) return;
  const bool is_long = kernel.lanes > 4;
  pipeline.define("LANES", kernel.lanes);
  pipeline.define("VECTOR", is_long ? fmt::format("vector<float16_t, {}>", kernel.lanes)
                                    : glsl_vector(Component::f16, kernel.lanes));
  if (is_long) pipeline.require({Feature::long_vector});
}

void add_blocks(const Cases& cases, const Pipeline& pipeline, const Kernel& kernel, BlockFormat format) {
  for (const BlockProblem& problem :
       block_problems(format, kernel.tile, edges_around({kernel.tokens()}), edges_around({kernel.rows()}))) {
    const auto prepare = [=](Random& random) {
      const std::array workgroups = kernel.workgroups(problem.sizes, problem.batches());
      return block_dispatch(problem, kernel.tile, workgroups, random, Reach::tensors);
    };
    cases.add(params_of(problem), pipeline, prepare, problem.tier);
  }
}

void add_planes(const Cases& cases, const Pipeline& pipeline, const Kernel& kernel) {
  const auto add = [&](bool one_hot, uint32_t tokens, uint32_t rows, uint32_t groups, uint32_t padding, Tier tier) {
    const Sizes sizes{tokens, rows, groups * q4_group_size};
    const auto prepare = [=](Random& random) {
      const auto make_data = one_hot ? q4_one_hot_data : q4_structure_data;
      Q4Data data = draw_until_nonzero([&] { return make_data(kernel.tile, sizes, random); });
      PlacedWeights w{std::move(data.planes), {{.stride = size_t{groups} * nibble_plane.bytes}}};
      Dispatch dispatch = product_dispatch(std::move(w), {data.x}, {data.result}, padding, Reach::tensors);
      dispatch.workgroups = kernel.workgroups(sizes, 1);
      return dispatch;
    };
    cases.add({{"data", one_hot ? "one_hot" : "sparse"}, {"problem", sizes}, {"padding", numbered("pad", padding)}},
              pipeline, prepare, tier);
  };

  for (const SweepPoint& at : output_sweep(edges_around({kernel.tokens()}), edges_around({kernel.rows()}), 3)) {
    add(false, at.sizes.m, at.sizes.n, q4_groups(kernel.tile, at.sizes), product_paddings[at.third], at.tier);
  }
  // The codes of nine groups straddle bytes at every phase.
  add(false, 5, 5, 9, 0, Tier::quick);
  add(true, 2 * q4_group_size, 3, 2, 0, Tier::quick);
  add(true, 9 * q4_group_size, 3, 9, 1, Tier::full);
}

void add_kernel(const Capabilities& device, Cases& cases, const Kernel& kernel) {
  std::optional<Pipeline> pipeline = nv2_pipeline(device, cases, "kernel/decoded_product.comp", {kernel.tile});
  if (!pipeline) return;
  define_kernel(*pipeline, kernel);
  const Cases problems = cases.with(kernel.params(), kernel.tier()).weighing(kernel.may_unroll ? 40 : 8);
  if (kernel.format) {
    add_blocks(problems, *pipeline, kernel, *kernel.format);
  } else {
    add_planes(problems, *pipeline, kernel);
  }
}

// Q6_K has families of its own, since it alone has a control.
std::vector<Format> formats_of(bool q6k) {
  return q6k ? std::vector<Format>{BlockFormat::q6k}
             : std::vector<Format>{BlockFormat::q4_0, BlockFormat::q8_0, std::nullopt};
}

// In each scope, the f32 tile that has the most invocations to share its decoding.
bool is_cheap_to_unroll(const Entry& tile, const std::vector<Entry>& tiles) {
  const auto is_wider = [&](const Entry& other) {
    return other.scope == tile.scope && other.invocations > tile.invocations;
  };
  return tile.result == Component::f32 && std::ranges::none_of(tiles, is_wider);
}

template <bool q6k>
void enumerate_scalar(const Capabilities& device, Cases& cases) {
  const std::vector<Entry> tiles = tiles_of(device, cases);
  for (const Format format : formats_of(q6k)) {
    for (const Entry& tile : tiles) {
      for (const Use use : {Use::a, Use::b}) add_kernel(device, cases, {tile, format, use});
      const Use unrolled = tile.scope == Scope::workgroup ? Use::a : Use::b;
      if (sampled(cases, is_cheap_to_unroll(tile, tiles))) add_kernel(device, cases, {tile, format, unrolled, 1, true});
    }
  }
}

// The uses take turns, so that each meets every tile and every width.
template <bool q6k>
void enumerate_vector(const Capabilities& device, Cases& cases) {
  uint32_t turn = 0;
  for (const Format format : formats_of(q6k)) {
    for (const Entry& tile : tiles_of(device, cases)) {
      for (const uint32_t lanes : {2U, 4U, 8U}) {
        const Use in_turn = turn++ % 2 == 0 ? Use::a : Use::b;
        for (const Use use : {Use::a, Use::b}) {
          if (sampled(cases, use == in_turn)) add_kernel(device, cases, {tile, format, use, lanes});
        }
      }
    }
  }
}

FamilyTraits traits_of(bool vector, std::string_view control = {}) {
  FamilyTraits traits{.rule = "nv2.block.decoder nv2.tensor.clamp khr.mul_add.product khr.mul_add.float_bounds",
                      .needs = {Feature::cooperative_matrix, Feature::nv2_tensor_addressing, Feature::nv2_block_loads},
                      .quick = Coverage::values,
                      .slow = true,
                      .control = control};
  if (vector) {
    traits.rule = "decode_vector.group nv2.block.decoder khr.mul_add.product khr.mul_add.float_bounds";
    traits.needs.add(Feature::decode_vector);
  }
  return traits;
}

const Family q6k_scalar{"kernel.q6k_decoder", traits_of(false, "kernel.q6k_control"), enumerate_scalar<true>};
const Family q6k_vector{"kernel.q6k_vector_decoder", traits_of(true, "kernel.q6k_control"), enumerate_vector<true>};
const Family scalar{"kernel.decoder", traits_of(false), enumerate_scalar<false>};
const Family vector{"kernel.vector_decoder", traits_of(true), enumerate_vector<false>};

}  // namespace
}  // namespace coopcheck::kernel_decoders
