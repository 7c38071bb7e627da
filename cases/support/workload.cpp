#include "cases/support/workload.hpp"

#include "cases/support/chain.hpp"
#include "cases/support/family.hpp"

namespace coopcheck {

std::string_view name_of(Work work) { return work == Work::copy ? "copy" : "multiply"; }

Pipeline workload_pipeline(const Capabilities& device, std::string shader, const Entry& entry, Work work) {
  Pipeline pipeline = entry_pipeline(device, std::move(shader), entry);
  if (work == Work::copy) define_matrix(pipeline.define("COPY"), "R", entry.c_type());
  return pipeline;
}

std::vector<Buffer> workload_buffers(const Entry& entry, Work work, uint32_t tiles, Random& random) {
  ChainOperands operands(entry, tiles, 1, random);
  if (work == Work::copy) operands.entry.result = entry.c;
  std::vector<Expected> results;
  for (uint32_t tile = 0; tile < tiles; ++tile) {
    if (work == Work::copy) operands.c[tile] = distinct_values(entry.c_type(), random);
    results.push_back(operands.sum(tile, std::vector<Term>(work == Work::copy ? 0 : 1, {tile, tile})));
  }
  return operands.buffers_with(std::move(results));
}

Buffer word_output(std::string name, const std::vector<uint32_t>& values) {
  const auto count = static_cast<uint32_t>(values.size());
  const Matrix row{Component::u32, tabulate(1, count, [&](uint32_t, uint32_t i) { return uint64_t{values[i]}; })};
  return output(std::move(name), exactly(row), packed_addresses(Component::u32, 1, count));
}

}  // namespace coopcheck
