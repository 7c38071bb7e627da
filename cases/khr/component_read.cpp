#include <fmt/format.h>

#include "cases/support/family.hpp"

namespace coopcheck {
namespace {

struct Report {
  MatrixType type;
  uint32_t invocations = 0;
  uint32_t capacity = 0;  // Of components, for each invocation.
};

// The driver chooses the lengths and the mapping, and may add replicas and padding. But each element is somewhere.
Verdict inspect(const Report& report, const Matrix& values, std::span<const Bytes> buffers) {
  const uint32_t size = bytes_of(values.type);
  std::set<uint64_t> seen;
  uint64_t total = 0;
  uint64_t longest = 0;
  for (size_t invocation = 0; invocation < report.invocations; ++invocation) {
    const uint64_t length = read_bits(buffers[1], 4 * invocation, 4);
    total += length;
    longest = std::max(longest, length);
    for (size_t i = 0; i < std::min<uint64_t>(length, report.capacity); ++i) {
      seen.insert(read_bits(buffers[2], ((invocation * report.capacity) + i) * size, size));
    }
  }
  if (total < report.type.elements()) {
    return mismatch(
        fmt::format("the lengths of all invocations add up to {}, for {} elements", total, report.type.elements()));
  }
  Verdict verdict{.measurements = {{"length/" + name_of(report.type), std::to_string(longest)}}};
  const auto missing = std::ranges::count_if(values.bits.values, [&](uint64_t bits) { return !seen.contains(bits); });
  if (missing == 0) return verdict;
  if (longest <= report.capacity)
    return mismatch(fmt::format("{} elements are in no invocation's components", missing));
  verdict.warning = fmt::format("an invocation has {} components, too many to look for every element", longest);
  return verdict;
}

Dispatch report_dispatch(const Report& report, Random& random) {
  const Matrix values = distinct_values(report.type, random);
  // A length that was never written must not pass for a large one.
  Buffer lengths{.name = "lengths", .bytes = Bytes(4 * size_t{report.invocations}), .exempt = Exempt::range};
  Buffer components = canvas("components", size_t{report.invocations} * report.capacity * bytes_of(values.type));
  components.exempt = Exempt::range;
  return {.buffers = buffers(plain_input("in", report.type, {values}), std::move(lengths), std::move(components),
                             plain_output("out", report.type, {exactly(values)})),
          .inspect = [=](std::span<const Bytes> results) { return inspect(report, values, results); }};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    const uint32_t invocations = type.scope == Scope::workgroup ? type.invocations : device.limits.subgroup_size;
    const Report report{type, invocations, 16 + (8 * type.elements() / invocations)};
    cases.add({type}, matrix_pipeline(device, "khr/component_read.comp", type).define("CAPACITY", report.capacity),
              [=](Random& random) { return report_dispatch(report, random); });
  }
}

const Family family{"khr.component_read",
                    {.rule = "SPV_KHR_cooperative_matrix, OpCooperativeMatrixLengthKHR and component access"},
                    enumerate};

}  // namespace
}  // namespace coopcheck
