#include "cases/kernel/block_product.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cases/support/family.hpp"
#include "reference/product.hpp"

namespace coopcheck {
namespace {

constexpr double x_unit = 0.5;
constexpr double weight_unit = 0.25;

uint32_t most_units(const Entry& arithmetic) { return static_cast<uint32_t>(structure_limit(arithmetic.result)); }

// Weights that are whole multiples of weight_unit, up to `most` of them, and zero where `kept` is.
Block whole_block(const BlockInfo& info, std::span<const uint8_t> kept, uint32_t most, Random& random) {
  const auto draw = [&](uint32_t size_most) {
    return static_cast<int>(random.either_sign(1 + random.below(std::max(size_most, 1U))));
  };
  const int d = draw(std::min(most / 8, 2U));
  Block block{.d = d * weight_unit};
  most /= std::abs(d);
  for (uint32_t i = 0; i < info.scales; ++i) block.scales.push_back(draw(std::min(most / 4, 4U)));
  for (uint32_t e = 0; e < info.weights; ++e) {
    const uint32_t scale = block.scales.empty() ? 1 : std::abs(block.scales[e / weights_per_scale]);
    const int quant = kept[e] != 0 ? draw(std::min<uint32_t>(most / scale, info.quant_end)) : 0;
    block.quants.push_back(quant == info.quant_end ? -quant : quant);
  }
  return block;
}

// Every field has its full range, and reaches both ends of it.
Block dense_block(const BlockInfo& info, Random& random) {
  const auto draw = [&](uint32_t count, int end) {
    std::vector<int> values(count);
    for (uint32_t i = 0; i < count; ++i) {
      values[i] = i < 2 ? std::array{-end, end - 1}[i] : static_cast<int>(random.between(-end, end - 1));
    }
    random.shuffle(values);
    return values;
  };
  return {decode(dense_floats(Component::f16, 1, 1, -10, -6, random))(0, 0), draw(info.scales, 128),
          draw(info.weights, info.quant_end)};
}

// One Bytes for each row.
using PackedRows = std::vector<Bytes>;

template <class MakeBlock>
PackedRows pack_rows(const BlockProblem& problem, MakeBlock make_block) {
  PackedRows rows(problem.sizes.n);
  for (uint32_t row = 0; row < rows.size(); ++row) {
    for (uint32_t column = 0; column < problem.sizes.k; column += info_of(problem.format).weights) {
      const Bytes block = pack_block(problem.format, make_block(row, column));
      rows[row].insert(rows[row].end(), block.begin(), block.end());
    }
  }
  return rows;
}

// One element for each batch.
struct Data {
  std::vector<PackedRows> w;
  std::vector<Reals> x;
  std::vector<Expected> y;
};

Data structure_operands(const BlockProblem& problem, const Entry& arithmetic, Random& random) {
  const BlockInfo& info = info_of(problem.format);
  // All batches have their zeros in the same places, so that any two keep within the limit.
  const uint32_t limit = most_units(arithmetic);
  const Sparsity kept = deal_terms(problem.sizes, std::max(limit / 64, 8U), limit, random);
  const uint32_t term_most = limit / kept.terms;
  const uint32_t x_most = std::clamp(term_most / 32, 1U, 3U);
  Data data;
  for (uint32_t batch = 0; batch < problem.weight_batches; ++batch) {
    data.w.push_back(pack_rows(problem, [&](uint32_t row, uint32_t column) {
      return whole_block(info, {&kept.w(row, column), info.weights}, term_most / x_most, random);
    }));
  }
  for (uint32_t batch = 0; batch < problem.activation_batches; ++batch) {
    data.x.push_back(masked(small_multiples(problem.sizes.m, problem.sizes.k, x_most, x_unit, random), kept.x));
  }
  return data;
}

Data one_hot_operands(const BlockProblem& problem, Random& random) {
  Data data;
  for (uint32_t batch = 0; batch < problem.weight_batches; ++batch) {
    data.w.push_back(
        pack_rows(problem, [&](uint32_t, uint32_t) { return dense_block(info_of(problem.format), random); }));
  }
  for (uint32_t batch = 0; batch < problem.activation_batches; ++batch) {
    data.x.push_back(one_hot(problem.sizes.k, random));
  }
  return data;
}

Expected expected_batch(const BlockProblem& problem, const Entry& arithmetic, const PackedRows& w, const Reals& x) {
  const auto converted = [](Component type, const Reals& values) {
    return map_grid(values, [=](double value) { return rounded_either_way(type, point(value)); });
  };
  Reals weights(problem.sizes.n, problem.sizes.k);
  for (uint32_t row = 0; row < weights.rows; ++row) {
    std::ranges::copy(decode_blocks(problem.format, w[row]), &weights(row, 0));
  }
  const Product product = multiply_add(converted(arithmetic.a, x), converted(arithmetic.b, transposed(weights)),
                                       Bounds(problem.sizes.m, problem.sizes.n));
  return problem.one_hot ? precision_bound(product, arithmetic, Component::f32)
                         : structure_bound(product, arithmetic.result, Component::f32, x_unit * weight_unit);
}

Data draw_data(const BlockProblem& problem, const Entry& arithmetic, Random& random) {
  Data data = problem.one_hot ? one_hot_operands(problem, random) : structure_operands(problem, arithmetic, random);
  for (uint32_t batch = 0; batch < problem.batches(); ++batch) {
    const PackedRows& w = data.w[batch / (problem.batches() / problem.weight_batches)];
    const Reals& x = data.x[batch / (problem.batches() / problem.activation_batches)];
    data.y.push_back(expected_batch(problem, arithmetic, w, x));
  }
  return data;
}

bool rejects_zeros(const Data& data) {
  return std::ranges::all_of(data.y, [](const Expected& y) { return coopcheck::rejects_zeros(y); });
}

// With a gap before the first row, after each row and after each batch.
Batched spaced(uint32_t rows, size_t row_bytes, size_t gap, Reach reach) {
  const size_t alignment = reach == Reach::tensors ? 16 : 1;
  return {{.offset = round_up(gap, alignment), .stride = row_bytes + gap},
          round_up((rows * (row_bytes + gap)) + gap, alignment)};
}

}  // namespace

Params params_of(const BlockProblem& problem) {
  return {{"data", problem.one_hot ? "one_hot" : "sparse"},
          {"problem", problem.sizes},
          {"batches", fmt::format("w{}_x{}", problem.weight_batches, problem.activation_batches)},
          {"padding", numbered("pad", problem.padding)}};
}

std::vector<BlockProblem> block_problems(BlockFormat format, const Entry& arithmetic,
                                         const std::vector<uint32_t>& tokens, const std::vector<uint32_t>& rows) {
  const uint32_t weights = info_of(format).weights;
  std::vector<BlockProblem> problems;
  for (const SweepPoint& at : output_sweep(tokens, rows, 2)) {
    // Few outputs have room for few blocks, if every k is to contribute.
    const uint32_t room = std::max(at.sizes.m * at.sizes.n * most_units(arithmetic) / weights, 1U);
    const Sizes sizes{at.sizes.m, at.sizes.n, std::min(at.sizes.k, room) * weights};
    problems.push_back({.format = format, .sizes = sizes, .padding = product_paddings[at.third], .tier = at.tier});
  }
  for (const auto& [w, x] : {std::pair{2U, 2U}, {1U, 3U}, {3U, 1U}, {2U, 4U}, {4U, 2U}}) {
    for (const uint32_t padding : {0U, 3U}) {
      const Tier tier = w * x == 8 && (padding == 0) == (w < x) ? Tier::quick : Tier::full;
      problems.push_back({format, {3, 5, weights}, w, x, padding, false, tier});
    }
  }
  problems.push_back({.format = format, .sizes = {3, 5, 5 * weights}, .padding = 3});
  problems.push_back({.format = format, .sizes = {weights, 3, weights}, .one_hot = true, .tier = Tier::quick});
  problems.push_back({.format = format, .sizes = {2 * weights, 2, 2 * weights}, .padding = 1, .one_hot = true});
  return problems;
}

Dispatch block_dispatch(const BlockProblem& problem, const Entry& arithmetic, const std::array<uint32_t, 3>& workgroups,
                        Random& random, Reach reach) {
  Data data = draw_until_nonzero([&] { return draw_data(problem, arithmetic, random); });
  const uint32_t rows = problem.sizes.n;
  const size_t row_bytes = data.w[0][0].size();
  const size_t word = reach == Reach::tensors ? info_of(problem.format).bytes : 2;
  const Batched place = spaced(rows, row_bytes, word * problem.padding, reach);
  const auto start_of = [&](uint32_t batch, uint32_t row) {
    return place.batch(batch).offset + (row * place.first.stride);
  };

  // The gaps read as NaN, and the buffer is whole 32-bit words.
  Buffer w = poisoned("w", Component::f16, round_up(start_of(problem.weight_batches - 1, rows - 1) + row_bytes, 4));
  for (uint32_t batch = 0; batch < problem.weight_batches; ++batch) {
    for (uint32_t row = 0; row < rows; ++row) std::ranges::copy(data.w[batch][row], &w.bytes[start_of(batch, row)]);
  }
  Dispatch dispatch = product_dispatch({std::move(w.bytes), place, problem.weight_batches}, data.x, std::move(data.y),
                                       problem.padding, reach);
  dispatch.workgroups = workgroups;
  return dispatch;
}

Dispatch product_dispatch(PlacedWeights w, const std::vector<Reals>& x, std::vector<Expected> y, uint32_t padding,
                          Reach reach) {
  const auto [m, n, k] = Sizes{x[0].rows, y[0].ideal.columns(), x[0].columns};
  const Batched x_place = spaced(m, 4 * k, 4 * padding, reach);
  const Batched y_place = spaced(m, 4 * n, 4 * padding, reach);
  Buffer x_buffer{.name = "x"};
  for (uint32_t batch = 0; batch < x.size(); ++batch) {
    put(x_buffer, encode(Component::f32, x[batch]), addresses_of(Component::f32, m, k, x_place.batch(batch)));
  }
  Buffer y_buffer{.name = "y"};
  for (uint32_t batch = 0; batch < y.size(); ++batch) {
    expect(y_buffer, numbered("y", batch), std::move(y[batch]),
           addresses_of(Component::f32, m, n, y_place.batch(batch)));
  }
  return {
      .buffers = buffers(Buffer{.name = "w", .bytes = std::move(w.bytes)}, std::move(x_buffer), std::move(y_buffer)),
      .push_constants = words({m, n, k, w.batches, x.size(),                                    //
                               w.place.first.offset, w.place.first.stride, w.place.stride,      //
                               x_place.first.offset / 4, x_place.first.stride, x_place.stride,  //
                               y_place.first.offset / 4, y_place.first.stride, y_place.stride})};
}

}  // namespace coopcheck
