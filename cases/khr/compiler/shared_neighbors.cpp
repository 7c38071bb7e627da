#include <fmt/format.h>

#include "cases/support/family.hpp"
#include "cases/support/workload.hpp"

// A shader cannot say where its shared arrays lie, so aligning the ones that hold tiles is the driver's work.
namespace coopcheck {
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
};

constexpr std::array arrangements{
    Arrangement{"two_arrays",
                "shared M_T tile0[TILE + 1]; shared NEIGHBOR_T between[COUNT]; shared M_T tile1[TILE + 3];",
                "tile##t[i]", "tile##t, 0"},
    Arrangement{"one_array", "shared M_T tiles[2 * TILE + 1]; shared NEIGHBOR_T between[COUNT];", "tiles[t * TILE + i]",
                "tiles, t * TILE"},
    Arrangement{"nested_array", "shared M_T tiles[2][TILE]; shared NEIGHBOR_T between[COUNT];", "tiles[t][i]",
                "tiles[t], 0"},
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

void enumerate(const Capabilities& device, Cases& cases) {
  constexpr size_t neighbor_bytes = 512;
  for (const Neighbor& neighbor : neighbors) {
    const std::string name = fmt::format("{}_of_{}x{}", neighbor.count, name_of(neighbor.scalar), neighbor.lanes);
    std::vector<MatrixType> types = matrix_types(device);
    std::erase_if(types, [&](const MatrixType& type) {
      return plain_placement(type, 2).offset + neighbor_bytes > shared_memory_for(device, type.scope);
    });
    for (const Arrangement& arrangement : arrangements) {
      for (const auto& [index, self] : indices) {
        const Cases of_form = cases.with({{"neighbor", name}, {"form", arrangement.name}, {"index", index}});
        for (const MatrixType& type : some_of(of_form, fmt::format("{}{}{}", name, arrangement.name, index), types)) {
          const Pipeline pipeline =
              matrix_pipeline(device, "khr/shared_neighbors.comp", type)
                  .define("ARRAYS", arrangement.arrays)
                  .define("AT(t, i)", arrangement.at)
                  .define("PLACE(t)", arrangement.place)
                  .define("SELF", self)
                  .define("NEIGHBOR_T", glsl_vector(neighbor.scalar, neighbor.lanes))
                  .define("LAST_LANE", neighbor.lanes == 1 ? "" : fmt::format("[{}]", neighbor.lanes - 1))
                  .define("COUNT", neighbor.count)
                  .require(scalar_features(neighbor.scalar));
          of_form.add({{"type", type}}, pipeline,
                      [=](Random& random) { return neighbors_dispatch(type, neighbor.count, random); });
        }
      }
    }
  }
}

const Family family{"khr.shared_neighbors",
                    {.rule = "SPV_KHR_cooperative_matrix: a load or store may use any array in Workgroup storage",
                     .quick = Coverage::values},
                    enumerate};

}  // namespace
}  // namespace coopcheck
