#include <fmt/format.h>

#include "cases/support/family.hpp"

namespace coopcheck::khr_component_read {
namespace {

struct Report {
  MatrixType type;
  uint32_t invocations = 0;
  uint32_t capacity = 0;  // Of components, for each invocation.
  bool by_lane = false;   // Each invocation reads its components again, starting from one of its own.
};

// Padding may read as anything, so only the components that hold an element count.
size_t differences_by_lane(const Report& report, const Matrix& values, std::span<const Bytes> buffers) {
  const uint32_t size = bytes_of(values.type);
  const std::set<uint64_t> elements(values.bits.values.begin(), values.bits.values.end());
  size_t differences = 0;
  for (size_t invocation = 0; invocation < report.invocations; ++invocation) {
    for (size_t i = 0; i < std::min<uint64_t>(read_bits(buffers[1], 4 * invocation, 4), report.capacity); ++i) {
      const auto in_report = [&](size_t row) {
        return read_bits(buffers[2], ((row * report.capacity) + i) * size, size);
      };
      const uint64_t first = in_report(invocation);
      if (elements.contains(first) && in_report(report.invocations + invocation) != first) ++differences;
    }
  }
  return differences;
}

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
  if (const size_t count = report.by_lane ? differences_by_lane(report, values, buffers) : 0; count > 0) {
    return mismatch(fmt::format("{} components read differently when the invocations' indices differ", count));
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
  const size_t rows = size_t{report.invocations} * (report.by_lane ? 2 : 1);
  Buffer components = canvas("components", rows * report.capacity * bytes_of(values.type));
  components.exempt = Exempt::range;
  return {.buffers = buffers(plain_input("in", report.type, {values}), std::move(lengths), std::move(components),
                             plain_output("out", report.type, {exactly(values)})),
          .inspect = [=](std::span<const Bytes> results) { return inspect(report, values, results); }};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    const uint32_t invocations = type.scope == Scope::workgroup ? type.invocations : device.limits.subgroup_size;
    Report report{type, invocations, 16 + (8 * type.elements() / invocations)};
    Pipeline pipeline = matrix_pipeline(device, "khr/component_read.comp", type).define("CAPACITY", report.capacity);
    cases.add({{"type", type}}, pipeline, [=](Random& random) { return report_dispatch(report, random); });
    report.by_lane = true;
    cases.add(
        {{"type", type}, {"index", "by_lane"}}, pipeline.define("BY_LANE", invocations),
        [=](Random& random) { return report_dispatch(report, random); },
        type.use == Use::accumulator ? Tier::quick : Tier::full);
  }
}

const Family family{"khr.component_read",
                    {.rule = "khr.composite.length khr.composite.component", .operation = BasicOperation::component},
                    enumerate};

}  // namespace
}  // namespace coopcheck::khr_component_read
