#include "cases/kernel/attention_data.hpp"

#include <fmt/format.h>

#include "cases/kernel/nv2_tiles.hpp"
#include "cases/kernel/operands.hpp"
#include "cases/support/family.hpp"
#include "framework/model/errors.hpp"
#include "reference/attention.hpp"

namespace coopcheck {
namespace {

enum class Mask : uint8_t { open, causal, scattered, window };

struct Problem {
  uint32_t queries = 0;
  uint32_t keys = 0;
  Mask mask{};
  uint32_t heads = 1;
  uint32_t padding = 0;  // Elements after each row.
};

Params params_of(const Problem& problem) {
  return {{"problem", fmt::format("q{}_k{}_h{}", problem.queries, problem.keys, problem.heads)},
          {"mask", std::array{"open", "causal", "scattered", "window"}[static_cast<size_t>(problem.mask)]},
          {"padding", numbered("pad", problem.padding)}};
}

Reals mask_of(const Problem& problem, const Sizes& block, Random& random) {
  const uint32_t past = problem.keys - std::min(problem.keys, problem.queries);
  Reals mask(problem.queries, problem.keys);
  for (uint32_t query = 0; query < mask.rows; ++query) {
    const uint32_t anchor = random.below(problem.keys);
    for (uint32_t key = 0; key < mask.columns; ++key) {
      // A window hides whole blocks, before it and after it.
      const bool in_window = (key + problem.keys - anchor) % problem.keys < block.n;
      const std::array visible{true, key <= query + past, key == anchor || random.coin(), in_window};
      mask(query, key) = visible[static_cast<size_t>(problem.mask)] ? visible_bias : hidden_bias;
    }
  }
  return mask;
}

// Each row has `terms` values with a magnitude in [1, 1.5], dealt so that every column has its turn before any has a
// second. With so few terms of like size in a sum, its bound stays well below each of them.
Reals sparse_rows(uint32_t rows, uint32_t columns, uint32_t terms, Random& random) {
  const std::vector<uint32_t> order = permutation(columns, random);
  Reals matrix(rows, columns);
  for (uint32_t i = 0; i < rows * terms; ++i) {
    matrix(i / terms, order[i % columns]) = rounded(Component::f16, random.either_sign(1 + (random.fraction() / 2)));
  }
  return matrix;
}

// Scores are then within ±1.125.
constexpr double score_scale = 0.25;

struct Head {
  Attention given;
  Attended result;
};

// A query with few visible keys can hide a wrong one by chance, so this draws until none does.
Head draw_head(const Reals& mask, const Entry& entry, const Sizes& block, Random& random) {
  for (int tries = 0; tries < 64; ++tries) {
    Attention given{sparse_rows(mask.rows, block.k, 2, random), sparse_rows(mask.columns, block.k, block.k, random),
                    sparse_rows(mask.columns, block.k, 1, random), mask, score_scale};
    Attended result = attend(given, entry, block.n);
    if (shows_every_key(given, result.output)) return {std::move(given), std::move(result)};
  }
  throw SuiteError("the case is unsound: a dropped or unmasked key would pass");
}

Dispatch dispatch_of(const Problem& problem, const Entry& entry, const Sizes& block, Random& random) {
  using enum Component;
  const uint32_t row_stride = block.k + problem.padding;
  const uint32_t mask_stride = problem.keys + problem.padding;
  const auto head_stride = [](uint32_t rows, uint32_t stride) { return round_up(size_t{rows} * stride, 8); };
  const auto place = [&](Component type, uint32_t head, uint32_t rows, uint32_t columns, uint32_t stride) {
    const size_t size = bytes_of(type);
    return addresses_of(type, rows, columns,
                        {.offset = head * head_stride(rows, stride) * size, .stride = stride * size});
  };

  const Reals mask = mask_of(problem, block, random);
  Buffer q{.name = "q"};
  Buffer k{.name = "k"};
  Buffer v{.name = "v"};
  Buffer o{.name = "o"};
  Buffer peaks{.name = "peaks"};
  for (uint32_t i = 0; i < problem.heads; ++i) {
    Head head = draw_head(mask, entry, block, random);
    put(q, encode(f16, head.given.q), place(f16, i, problem.queries, block.k, row_stride));
    put(k, encode(f16, head.given.k), place(f16, i, problem.keys, block.k, row_stride));
    put(v, encode(f16, head.given.v), place(f16, i, problem.keys, block.k, row_stride));
    expect(o, numbered("o", i), std::move(head.result.output), place(f32, i, problem.queries, block.k, row_stride));
    expect(peaks, numbered("peaks", i), std::move(head.result.peaks), place(f32, i, problem.queries, 1, 1));
  }
  return {.buffers = buffers(std::move(q), std::move(k), std::move(v),
                             input("mask", encode(f32, mask), place(f32, 0, mask.rows, mask.columns, mask_stride)),
                             std::move(o), std::move(peaks)),
          .push_constants =
              words({problem.queries, problem.keys, row_stride, mask_stride, head_stride(problem.queries, row_stride),
                     head_stride(problem.keys, row_stride), head_stride(problem.queries, 1), encode(f32, score_scale)}),
          .workgroups = {tiles_in(problem.queries, block.m), problem.heads, 1}};
}

}  // namespace

void add_attention(const Cases& cases, Pipeline pipeline, const Entry& entry, const Sizes& block) {
  pipeline.define("QUERY_BLOCK", block.m).define("KEY_BLOCK", block.n).define("DEPTH", block.k);
  const auto add = [&](const Problem& problem, Tier tier) {
    cases.add(
        params_of(problem), pipeline, [=](Random& random) { return dispatch_of(problem, entry, block, random); },
        std::max(tier, tier_of(entry)));
  };

  std::vector<uint32_t> keys = edges_around({block.n});
  add_distinct(keys, (2 * block.n) + entry.n - 1);
  for (const SweepPoint& at : output_sweep(edges_around({entry.m, block.m}), keys, 3)) {
    add({at.sizes.m, at.sizes.n, static_cast<Mask>(at.sizes.k - 1), 1, std::array{0U, 1U, 8U}[at.third]}, at.tier);
  }
  add({3, (2 * block.n) + 1, Mask::causal, 3, 1}, Tier::quick);
  add({(2 * block.m) + 1, 3 * block.n, Mask::causal, 2, 0}, Tier::full);
  add({block.m, (6 * block.n) + 1, Mask::window, 1, 0}, Tier::full);
}

}  // namespace coopcheck
