#include "cases/kernel/sweep.hpp"

#include <fmt/format.h>

#include "cases/support/placement.hpp"

namespace coopcheck {
namespace {

std::vector<uint32_t> distinct_sizes(const std::vector<uint32_t>& candidates) {
  std::vector<uint32_t> sizes;
  for (const uint32_t size : candidates) add_distinct(sizes, std::max(size, 1U));
  return sizes;
}

}  // namespace

std::string name_of(const Sizes& sizes) { return fmt::format("m{}_n{}_k{}", sizes.m, sizes.n, sizes.k); }

Entry resized(Entry entry, const Sizes& sizes) {
  entry.m = sizes.m;
  entry.n = sizes.n;
  entry.k = sizes.k;
  return entry;
}

std::vector<SweepPoint> tile_sweep(const Entry& entry) {
  const auto axis = [](uint32_t tile) { return distinct_sizes({tile - 1, 2 * tile, tile + 1, 1, tile}); };
  const std::vector<uint32_t> ms = axis(entry.m);
  const std::vector<uint32_t> ns = axis(entry.n);
  const std::vector<uint32_t> ks = axis(entry.k);
  std::vector<SweepPoint> points;
  uint32_t quick_turn = 0;
  uint32_t full_turn = 0;
  for (uint32_t i = 0; i < ms.size(); ++i) {
    for (uint32_t j = 0; j < ns.size(); ++j) {
      for (uint32_t l = 0; l < ks.size(); ++l) {
        // A Latin square over the first three sizes of each axis, and the smallest product.
        const bool quick = (i < 3 && j < 3 && l == (i + j) % 3) || ms[i] * ns[j] * ks[l] == 1;
        uint32_t& turn = quick ? quick_turn : full_turn;
        points.push_back({{ms[i], ns[j], ks[l]}, quick ? Tier::quick : Tier::full, (j + l) % 3, turn++});
      }
    }
  }
  return points;
}

std::vector<SweepPoint> output_sweep(const std::vector<uint32_t>& ms, const std::vector<uint32_t>& ns,
                                     uint32_t most_k) {
  std::vector<SweepPoint> points;
  uint32_t quick_turn = 0;
  uint32_t full_turn = 0;
  for (uint32_t i = 0; i < ms.size(); ++i) {
    for (uint32_t j = 0; j < ns.size(); ++j) {
      const bool quick = (i + j) % std::min(ms.size(), ns.size()) == 0;
      uint32_t& turn = quick ? quick_turn : full_turn;
      points.push_back(
          {{ms[i], ns[j], 1 + (((3 * i) + j) % most_k)}, quick ? Tier::quick : Tier::full, (i + (2 * j)) % 3, turn++});
    }
  }
  return points;
}

std::vector<uint32_t> edges_around(const std::vector<uint32_t>& boundaries) {
  std::vector<uint32_t> sizes{1};
  for (const uint32_t boundary : boundaries) sizes.insert(sizes.end(), {boundary - 1, boundary, boundary + 1});
  return distinct_sizes(sizes);
}

uint32_t tiles_in(uint32_t size, uint32_t tile) { return static_cast<uint32_t>(ceil_divide(size, tile)); }

}  // namespace coopcheck
