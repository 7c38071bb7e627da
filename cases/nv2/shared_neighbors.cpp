// A driver keeps shared memory of its own for matrices of workgroup scope, and must lay it out beside the shader's.
#include "cases/support/chain.hpp"
#include "cases/support/family.hpp"
#include "cases/support/workload.hpp"

namespace coopcheck::nv2_shared_neighbors {
namespace {

struct Neighbor {
  Component type;
  uint32_t count;
  bool is_used;
};

using enum Component;
constexpr std::array neighbors{Neighbor{f16, 1, false}, Neighbor{u8, 7, true}, Neighbor{u32, 1, true},
                               Neighbor{u32, 3, false}};

Dispatch neighbors_dispatch(const Entry& entry, const Neighbor& neighbor, Random& random) {
  const ChainOperands operands(entry, 1, 1, random);
  Dispatch dispatch{.buffers = operands.buffers_with({operands.sum(0, {{0, 0}})})};
  std::vector<uint32_t> sums;
  sums.reserve(neighbor.count);
  for (uint32_t i = 0; i < neighbor.count; ++i) sums.push_back(1 + i + (256 * (100 + i)));
  dispatch.buffers.push_back(neighbor.is_used ? word_output("neighbors", sums) : canvas("neighbors", 32));
  return dispatch;
}

void add_case(const Capabilities& device, const Cases& cases, const Entry& entry, const Neighbor& neighbor,
              bool in_vectors) {
  Pipeline pipeline = entry_pipeline(device, "nv2/shared_neighbors.comp", entry)
                          .require({Feature::nv2_flexible_dimensions})
                          .specialize(0, neighbor.count)
                          .specialize(1, neighbor.is_used ? 1 : 0);
  define_scalar(pipeline, "NEIGHBOR", neighbor.type);
  for (const auto& [prefix, type] : {std::pair<std::string, Component>{"A", entry.a}, {"B", entry.b}}) {
    pipeline.define(prefix + "_ELEMENT_T", in_vectors ? "uvec4" : glsl_scalar(type))
        .define(prefix + "_COMPONENTS", in_vectors ? 16 / bytes_of(type) : 1);
  }
  cases.disputed(in_vectors ? "" : shared_packing_readings).add({{"entry", entry}}, pipeline, [=](Random& random) {
    return neighbors_dispatch(entry, neighbor, random);
  });
}

void enumerate(const Capabilities& device, Cases& cases) {
  std::vector<Entry> entries = chainable(distinct_flexible_entries(device), 1);
  std::erase_if(entries, [](const Entry& x) {
    return x.scope != Scope::workgroup || bytes_of(x.c) > 4 || line_bytes(x.a_type(), Layout::row_major) % 16 != 0 ||
           line_bytes(x.b_type(), Layout::row_major) % 16 != 0;
  });
  for (const Neighbor& neighbor : neighbors) {
    const std::string name =
        numbered(neighbor.is_used ? "used" : "unused", neighbor.count).append("_").append(name_of(neighbor.type));
    for (const bool in_vectors : {false, true}) {
      const Cases of_form = cases.with({{"neighbor", name}, {"form", in_vectors ? "uvec4_arrays" : "two_arrays"}});
      for (const Entry& entry : some_of(of_form, name, entries)) add_case(device, of_form, entry, neighbor, in_vectors);
    }
  }
}

const Family family{
    "nv2.shared_neighbors",
    {.rule = "khr.memory.shared khr.mul_add.float_bounds[entry!=s*|u*]",
     .needs = {Feature::cooperative_matrix, Feature::nv2_workgroup_scope, Feature::nv2_flexible_dimensions},
     .sample = 5,
     .quick_ignores = "entry"},
    enumerate};

}  // namespace
}  // namespace coopcheck::nv2_shared_neighbors
