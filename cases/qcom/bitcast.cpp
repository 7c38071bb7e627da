#include "cases/qcom/bitcast.hpp"

#include <fmt/format.h>

#include "framework/model/cap.hpp"

namespace coopcheck {
namespace {

constexpr uint32_t fewest_bytes = 32;
constexpr uint32_t most_elements = 64;
const Cap size_cap{"qcom.bitcast|qcom.packing_order",
                   "A bitcast's size is a power of two of at least {} bytes, and neither array has over {} "
                   "elements.",
                   {fewest_bytes, most_elements},
                   "The SPIR-V and GLSL specifications differ about the others."};

Pipeline pipeline_of(const Capabilities& device, const ArrayBitcast& bitcast, Spelling spelling) {
  Pipeline pipeline = compute_pipeline(device, "qcom/bitcast.comp");
  define_scalar(pipeline, "FROM", bitcast.from);
  define_scalar(pipeline, "TO", bitcast.to);
  define_sizes(pipeline, spelling, {bitcast.bytes / bytes_of(bitcast.from), bitcast.bytes / bytes_of(bitcast.to)});
  if (bitcast.back) pipeline.define("BACK");
  return pipeline;
}

Dispatch dispatch_of(const ArrayBitcast& bitcast, uint32_t invocations, Flow flow, Packing packing, Random& random) {
  // Component lists f16, then f32, then the integers, so values of the earlier type are normal in the later one too.
  const Component type = std::min(bitcast.from, bitcast.to);
  const Matrix arrays = array_values(type, invocations, bitcast.bytes / bytes_of(type), packing, random);
  return {.buffers = buffers(array_input(arrays), array_output(arrays, flow)), .push_constants = words({flow.period})};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (ArrayBitcast bitcast : array_bitcasts()) {
    add_bitcast(device, cases.with({{"trip", "there"}}), bitcast, Packing::any_order);
    // The way back undoes any packing order, so its values can all differ.
    bitcast.back = true;
    if (bitcast.changes_width()) add_bitcast(device, cases.with({{"trip", "back"}}), bitcast, Packing::lowest_first);
  }
}

const Family family{"qcom.bitcast", {.rule = "qcom.bitcast", .needs = qcom_features}, enumerate};

}  // namespace

std::vector<ArrayBitcast> array_bitcasts() {
  std::vector<ArrayBitcast> bitcasts;
  for (const Component from : array_elements) {
    for (const Component to : array_elements) {
      const uint32_t most = most_elements * std::min(bytes_of(from), bytes_of(to));
      for (uint32_t bytes = fewest_bytes; from != to && bytes <= most; bytes *= 2)
        bitcasts.push_back({from, to, bytes});
    }
  }
  return bitcasts;
}

void add_bitcast(const Capabilities& device, const Cases& cases, const ArrayBitcast& bitcast, Packing packing) {
  const uint32_t invocations = device.limits.subgroup_size;
  for (const Spelling spelling : spellings) {
    const Pipeline pipeline = pipeline_of(device, bitcast, spelling);
    for (const Flow flow : flows) {
      cases.add({{"cast", fmt::format("{}_to_{}", name_of(bitcast.from), name_of(bitcast.to))},
                 {"bytes", numbered("bytes", bitcast.bytes)},
                 {"sizes", spelling},
                 {"flow", flow.name}},
                pipeline, [=](Random& random) { return dispatch_of(bitcast, invocations, flow, packing, random); });
    }
  }
}

}  // namespace coopcheck
