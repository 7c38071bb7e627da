// Vulkan allows a sub-array only if the whole has the length of some entry's N, the part that of some entry's K, and
// the start is a multiple of the part's length (VUID-RuntimeSpirv-NSize-12352 and the two after it).
#include <fmt/format.h>

#include "cases/qcom/arrays.hpp"

namespace coopcheck::qcom_sub_array {
namespace {

struct Cut {
  Component element{};
  uint32_t whole = 0;
  uint32_t part = 0;

  [[nodiscard]] uint32_t parts() const { return whole / part; }
  bool operator==(const Cut&) const = default;
};

std::vector<Cut> cuts_of(const Capabilities& device) {
  std::vector<Cut> cuts;
  for (const Component element : array_elements) {
    for (const Entry& source : device.entries) {
      for (const Entry& target : device.entries) {
        if (target.k <= source.n) add_distinct(cuts, {element, source.n, target.k});
      }
    }
  }
  return cuts;
}

// Invocation i takes `length` elements from starts(i, 0).
Dispatch dispatch_of(const Cut& cut, const Grid<uint64_t>& starts, uint32_t length, Flow flow, Random& random) {
  const Matrix wholes = distinct_values(cut.element, starts.rows, cut.whole, random);
  const Matrix parts{cut.element, tabulate(starts.rows, length, [&](uint32_t row, uint32_t i) {
                       return wholes.bits(row, static_cast<uint32_t>(starts(row, 0)) + i);
                     })};
  return {.buffers = buffers(array_input(wholes), array_output(parts, flow),
                             Buffer{.name = "starts", .bytes = words(starts.values)}),
          .push_constants = words({flow.period})};
}

void add_cut(const Capabilities& device, Cases& cases, const Cut& cut, Spelling spelling) {
  const uint32_t invocations = device.limits.subgroup_size;
  Pipeline pipeline = compute_pipeline(device, "qcom/sub_array.comp");
  define_scalar(pipeline, "E", cut.element);
  define_sizes(pipeline, spelling, {cut.whole, cut.part});
  const auto add = [&](const char* kind, const std::string& which, const Grid<uint64_t>& starts, uint32_t length) {
    for (const Flow flow : flows) {
      cases.add({{"element", cut.element},
                 {"length", fmt::format("{}_of_{}", cut.part, cut.whole)},
                 {"sizes", spelling},
                 {"start_source", kind},
                 {"start", which},
                 {"flow", flow.name}},
                pipeline, [=](Random& random) { return dispatch_of(cut, starts, length, flow, random); });
    }
  };

  std::string each_part;
  for (uint32_t i = 0; i < cut.parts(); ++i) {
    add("loaded", numbered("start", i * cut.part), {invocations, 1, i * cut.part}, cut.part);
    each_part += fmt::format("TAKE({}) ", i);
  }
  const auto own_start = [&](uint32_t row, uint32_t) -> uint64_t { return row % cut.parts() * cut.part; };
  if (cut.parts() > 1) add("loaded", "varying", tabulate(invocations, 1, own_start), cut.part);

  // The parts follow one another in the result.
  pipeline.define("EACH_PART", each_part);
  add("constant", "each", {invocations, 1, 0}, cut.parts() * cut.part);
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Cut& cut : cuts_of(device)) {
    for (const Spelling spelling : spellings) add_cut(device, cases, cut, spelling);
  }
}

const Family family{"qcom.sub_array", {.rule = "qcom.sub_array", .needs = qcom_features}, enumerate};

}  // namespace
}  // namespace coopcheck::qcom_sub_array
