#pragma once

#include <string>
#include <vector>

#include "framework/model/family.hpp"

// The problem sizes that the kernels are swept over.
namespace coopcheck {

// Of an m×k matrix times a k×n one.
struct Sizes {
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;
};
std::string name_of(const Sizes& sizes);  // m1_n9_k8

// The entry's types at other sizes, as the oracles and cases/support/data.hpp take them.
Entry resized(Entry entry, const Sizes& sizes);

struct SweepPoint {
  Sizes sizes;
  Tier tier = Tier::full;
  uint32_t third = 0;  // 0, 1 or 2: a further parameter, whose values each meet every size.
  uint32_t turn = 0;   // Counts the points of its tier, for parameters that merely take turns.
};

// Every combination of sizes around the entry's tile. The quick points hold each pair of short, whole and overhanging.
std::vector<SweepPoint> tile_sweep(const Entry& entry);

// Every m of `ms` with every n of `ns`, while k takes turns from 1 to `most_k`. The quick points hold each m and n.
std::vector<SweepPoint> output_sweep(const std::vector<uint32_t>& ms, const std::vector<uint32_t>& ns, uint32_t most_k);

// 1, and one below, at and one above each of `boundaries`, once.
std::vector<uint32_t> edges_around(const std::vector<uint32_t>& boundaries);

// The workgroups that cover `size` in steps of `tile`.
uint32_t tiles_in(uint32_t size, uint32_t tile);

}  // namespace coopcheck
