#include "cases/support/routing.hpp"

#include "cases/support/family.hpp"

namespace coopcheck {

Prepare routed(const MatrixType& type, Routing routing) {
  return [=](Random& random) {
    constexpr uint32_t workgroups = 4;
    std::vector<Matrix> source;
    source.reserve(source_tiles);
    for (uint32_t tile = 0; tile < source_tiles; ++tile) source.push_back(distinct_values(type, random));
    const auto matrix_of = [&](uint32_t tile) {
      return tile < source_tiles ? source[tile]
                                 : encode(type.component, Reals(type.rows, type.columns, tile - source_tiles));
    };
    std::vector<Expected> results(workgroups * routing(0).size());
    for (uint32_t i = 0; i < workgroups; ++i) {
      const Tiles tiles = routing(i);
      for (size_t k = 0; k < tiles.size(); ++k) results.at((k * workgroups) + i) = exactly(matrix_of(tiles[k]));
    }
    return Dispatch{.buffers = buffers(plain_input("in", type, source), plain_output("out", type, std::move(results))),
                    .workgroups = {workgroups, 1, 1}};
  };
}

}  // namespace coopcheck
