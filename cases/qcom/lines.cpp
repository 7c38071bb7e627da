#include "cases/qcom/lines.hpp"

#include <fmt/format.h>

#include "cases/support/qcom.hpp"

namespace coopcheck {
namespace {

// The subgroups along each axis of a workgroup.
struct Workgroup {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;

  [[nodiscard]] uint32_t subgroups() const { return x * y * z; }
};
constexpr std::array workgroups{Workgroup{1, 1, 1}, Workgroup{3, 1, 1}, Workgroup{1, 2, 2}};

Pipeline pipeline_of(const Capabilities& device, const LineConversion& conversion, Spelling spelling,
                     const Workgroup& workgroup) {
  const MatrixType& type = conversion.type;
  const auto length = static_cast<uint32_t>(line_bytes(type, array_layout(type)) / bytes_of(conversion.element));
  Pipeline pipeline = compute_pipeline(device, "qcom/lines.comp", workgroup.subgroups());
  define_matrix(pipeline, "M", type);
  define_scalar(pipeline, "E", conversion.element);
  define_sizes(pipeline, spelling, {type.rows, type.columns, length});
  pipeline.define("USE", static_cast<uint32_t>(type.use));
  pipeline.define("SUBGROUPS_X", workgroup.x).define("SUBGROUPS_Y", workgroup.y).define("SUBGROUPS_Z", workgroup.z);
  if (conversion.trip != Trip::to_array) pipeline.define("FROM_ARRAYS");
  if (conversion.trip != Trip::to_matrix) pipeline.define("TO_ARRAYS");
  return pipeline;
}

// Every invocation has an array of its own, even one that owns no line.
Dispatch dispatch_of(const LineConversion& conversion, uint32_t subgroup_size, uint32_t subgroups, Packing packing,
                     Random& random) {
  const MatrixType& type = conversion.type;
  const uint32_t lines = line_count(type, array_layout(type));
  const uint32_t length = type.elements() / lines;
  const Matrix arrays = array_values(type.component, subgroups * subgroup_size, length,
                                     conversion.packs() ? packing : Packing::lowest_first, random);
  std::vector<Matrix> matrices;
  std::vector<Expected> expected;
  for (uint32_t first = 0; first < arrays.rows(); first += subgroup_size) {
    const Matrix own{type.component,
                     tabulate(lines, length, [&](uint32_t line, uint32_t i) { return arrays.bits(first + line, i); })};
    matrices.push_back(type.use == Use::b ? transposed(own) : own);
    expected.push_back(exactly(matrices.back()));
  }
  const auto owns_line = [=](uint32_t row) { return row % subgroup_size < lines; };
  return {.buffers =
              buffers(conversion.trip == Trip::to_array ? plain_input("in", type, matrices) : array_input(arrays),
                      conversion.trip == Trip::to_matrix ? plain_output("out", type, std::move(expected))
                                                         : array_output(arrays, owns_line))};
}

// A round trip undoes any packing order, so its values can all differ.
template <Trip trip>
void enumerate(const Capabilities& device, Cases& cases) {
  for (const LineConversion& conversion : line_conversions(device, trip)) {
    add_line_conversion(device, cases, conversion,
                        trip == Trip::round_trip ? Packing::lowest_first : Packing::any_order);
  }
}

const Family to_matrix{
    "qcom.to_matrix", {.rule = "qcom.construct", .needs = qcom_features}, enumerate<Trip::to_matrix>};

const Family to_array{"qcom.to_array", {.rule = "qcom.extract", .needs = qcom_features}, enumerate<Trip::to_array>};

const Family round_trip{
    "qcom.round_trip", {.rule = "qcom.construct qcom.extract", .needs = qcom_features}, enumerate<Trip::round_trip>};

}  // namespace

std::string_view name_of(Trip trip) {
  return std::array{"to_matrix", "to_array", "round_trip"}[static_cast<size_t>(trip)];
}

std::vector<LineConversion> line_conversions(const Capabilities& device, Trip trip) {
  const uint32_t size = device.limits.subgroup_size;
  std::vector<LineConversion> conversions;
  for (const MatrixType& type : matrix_types(device)) {
    std::vector elements{type.component};
    add_distinct(elements, Component::u32);
    for (const Component element : elements) {
      if (trip == Trip::to_matrix ? can_construct(type, size) : can_extract(type, element, size)) {
        conversions.push_back({trip, type, element});
      }
    }
  }
  return conversions;
}

void add_line_conversion(const Capabilities& device, const Cases& cases, const LineConversion& conversion,
                         Packing packing) {
  const uint32_t size = device.limits.subgroup_size;
  for (const Spelling spelling : spellings) {
    for (const Workgroup& workgroup : workgroups) {
      if (workgroup.subgroups() > max_subgroups(device)) continue;
      cases.add({{"type", conversion.type},
                 {"elements", conversion.element == conversion.type.component ? "plain" : "packed"},
                 {"sizes", spelling},
                 {"workgroup", fmt::format("wg{}x{}x{}", size * workgroup.x, workgroup.y, workgroup.z)}},
                pipeline_of(device, conversion, spelling, workgroup),
                [=](Random& random) { return dispatch_of(conversion, size, workgroup.subgroups(), packing, random); });
    }
  }
}

}  // namespace coopcheck
