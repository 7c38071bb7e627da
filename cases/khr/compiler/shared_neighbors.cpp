#include <fmt/format.h>

#include "cases/support/family.hpp"
#include "cases/support/workload.hpp"

namespace coopcheck::khr_shared_neighbors {
namespace {

struct Neighbor {
  Component scalar{};
  uint32_t lanes = 1;
  uint32_t count = 1;
};

using enum Component;
constexpr std::array neighbors{Neighbor{u8, 1, 1},  Neighbor{u8, 1, 7},   Neighbor{u16, 1, 1}, Neighbor{f16, 3, 3},
                               Neighbor{u32, 1, 1}, Neighbor{u32, 1, 37}, Neighbor{f32, 3, 1}, Neighbor{u32, 2, 3}};

struct Arrangement {
  const char* name;
  const char* arrays;
  const char* at;     // Element i of tile t.
  const char* place;  // The arguments that point a load or store at tile t.
  // Whether the tiles are arrays of uvec4, which are aligned for any matrix however they are packed.
  bool in_vectors = false;
};

constexpr std::array arrangements{
    Arrangement{"two_arrays",
                "shared M_T tile0[TILE + 1]; shared NEIGHBOR_T between[COUNT]; shared M_T tile1[TILE + 3];",
                "tile##t[i]", "tile##t, 0"},
    Arrangement{"one_array", "shared M_T tiles[2 * TILE + 1]; shared NEIGHBOR_T between[COUNT];", "tiles[t * TILE + i]",
                "tiles, t * TILE"},
    Arrangement{"nested_array", "shared M_T tiles[2][TILE]; shared NEIGHBOR_T between[COUNT];", "tiles[t][i]",
                "tiles[t], 0"},
    Arrangement{"uvec4_arrays",
                "shared uvec4 tile0[TILE + 1]; shared NEIGHBOR_T between[COUNT]; shared uvec4 tile1[TILE + 3];",
                "tile##t[i]", "tile##t, 0", true},
};

constexpr std::array indices{std::pair{"by_index", "gl_LocalInvocationIndex"},
                             std::pair{"by_lane", "(gl_SubgroupID * SUBGROUP_SIZE + gl_SubgroupInvocationID)"}};

Dispatch neighbors_dispatch(const MatrixType& type, uint32_t count, Random& random) {
  const std::vector tiles{distinct_values(type, random), distinct_values(type, random)};
  const uint32_t seed = 1 + random.below(100);
  std::vector<uint32_t> sums(count);
  for (uint32_t i = 0; i < count; ++i) sums[i] = seed + i + (256 * ((2 * seed) + i));
  // The shader copies whole tiles, with any padding of their last rows.
  Buffer source = plain_input("in", type, tiles);
  source.bytes.resize(plain_placement(type, 2).offset);
  return {.buffers = buffers(
              source,
              plain_output("out", type, {exactly(tiles[1]), exactly(tiles[0]), exactly(tiles[0]), exactly(tiles[1])}),
              word_output("neighbors", sums)),
          .push_constants = words({seed})};
}

void add_form(const Capabilities& device, const Cases& cases, const std::string& salt, const Neighbor& neighbor,
              const Arrangement& arrangement, const char* self) {
  constexpr size_t neighbor_bytes = 512;
  std::vector<MatrixType> types = matrix_types(device);
  std::erase_if(types, [&](const MatrixType& type) {
    return plain_placement(type, 2).offset + neighbor_bytes > shared_memory_for(device, type.scope) ||
           (arrangement.in_vectors && line_bytes(type, Layout::row_major) % 16 != 0);
  });
  for (const MatrixType& type : some_of(cases, salt, types)) {
    const Pipeline pipeline =
        matrix_pipeline(device, "khr/shared_neighbors.comp", type)
            .define("ELEMENT_T", arrangement.in_vectors ? "uvec4" : "M_T")
            .define("COMPONENTS", arrangement.in_vectors ? 16 / bytes_of(type.component) : 1)
            .define("ARRAYS", arrangement.arrays)
            .define("AT(t, i)", arrangement.at)
            .define("PLACE(t)", arrangement.place)
            .define("SELF", self)
            .define("NEIGHBOR_T", glsl_vector(neighbor.scalar, neighbor.lanes))
            .define("LAST_LANE", neighbor.lanes == 1 ? "" : fmt::format("[{}]", neighbor.lanes - 1))
            .define("COUNT", neighbor.count)
            .require(scalar_features(neighbor.scalar));
    cases.disputed(arrangement.in_vectors ? "" : shared_packing_readings)
        .add({{"type", type}}, pipeline,
             [=](Random& random) { return neighbors_dispatch(type, neighbor.count, random); });
  }
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Neighbor& neighbor : neighbors) {
    const std::string name = fmt::format("{}_of_{}x{}", neighbor.count, name_of(neighbor.scalar), neighbor.lanes);
    for (const Arrangement& arrangement : arrangements) {
      for (const auto& [index, self] : indices) {
        add_form(device, cases.with({{"neighbor", name}, {"form", arrangement.name}, {"index", index}}),
                 fmt::format("{}{}{}", name, arrangement.name, index), neighbor, arrangement, self);
      }
    }
  }
}

// The witness is the undisputed twin of what a real driver gets wrong.
const Family family{
    "khr.shared_neighbors",
    {.rule = "khr.memory.shared", .quick = Coverage::values, .witnesses = "neighbor=1_of_u32x1,form=uvec4_arrays"},
    enumerate};

}  // namespace
}  // namespace coopcheck::khr_shared_neighbors
