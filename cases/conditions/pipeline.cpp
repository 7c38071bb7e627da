#include <fmt/format.h>

#include "cases/conditions/sites.hpp"
#include "cases/support/pipelines.hpp"

namespace coopcheck {
namespace {

// Each is in the order of its enumeration.
constexpr std::array action_macros{"LOAD",   "STORE", "LOAD_TENSOR", "STORE_TENSOR", "MULTIPLY",    "UNARY",
                                   "BINARY", "SCALE", "FILL",        "COMPONENTS",   "PER_ELEMENT", "REDUCE"};
constexpr std::array flow_macros{"STRAIGHT_SITES", "BRANCH_SITES", "LOOP_SITES", "SWITCH_SITES", "FUNCTION_SITES"};
constexpr std::array matrix_macros{"x", "constant_matrix", "computed", "product"};
constexpr std::array number_macros{"CONSTANT", "SPECIALIZED", "PUSHED", "UNIFORM", "STORED", "BUILT_IN"};
constexpr std::array memory_macros{"in_buffer", "address.data", "in_shared"};

template <class Names, class Value>
const char* macro(const Names& names, Value value) {
  return names.at(static_cast<size_t>(value));
}

// { BINARY(7, op_129, computed, y) }
std::string text_of(const TestSite& site, size_t number) {
  std::string arguments;
  if (site.opcode != 0) arguments += fmt::format(", op_{}", site.opcode);
  for (size_t i = 0; i < site.operands.size(); ++i) {
    const bool is_y = i == 1 && site.operands[i] == MatrixSource::loaded;
    arguments += fmt::format(", {}", is_y ? "y" : macro(matrix_macros, site.operands[i]));
  }
  if (site.memory) arguments += fmt::format(", {}", macro(memory_macros, *site.memory));
  const auto layout = static_cast<uint32_t>(site.layout.value_or(Layout::row_major));
  const std::array places{site.memory ? site.tile : fill_number, first_stride_number + layout};
  for (size_t i = 0; i < site.numbers.size(); ++i)
    arguments += fmt::format(", {}({})", macro(number_macros, site.numbers[i]), places.at(i));
  if (site.layout) arguments += fmt::format(", {}", layout);
  return fmt::format("{{ {}({}{}) }} ", macro(action_macros, site.action), number, arguments);
}

size_t padded_stride(const MatrixType& type, Layout layout) {
  return least_placement(type, layout).stride + required_alignment(type, layout);
}

size_t tile_bytes(const MatrixType& type) {
  size_t bytes = 0;
  for (const Layout layout : layouts) bytes = std::max(bytes, line_count(type, layout) * padded_stride(type, layout));
  return round_up(bytes, 16);
}

}  // namespace

Placement tile_placement(const MatrixType& type, Layout layout, uint32_t tile) {
  return {layout, tile * tile_bytes(type), padded_stride(type, layout)};
}

size_t memory_bytes(const MatrixType& type) { return memory_tiles * tile_bytes(type); }

std::vector<uint64_t> site_numbers(const MatrixType& type) {
  const uint32_t bytes = bytes_of(type.component);
  std::vector<uint64_t> numbers;
  numbers.reserve(fill_number + 1);
  for (uint32_t tile = 0; tile < memory_tiles; ++tile) numbers.push_back(tile * tile_bytes(type) / bytes);
  for (const Layout layout : layouts) numbers.push_back(padded_stride(type, layout) / bytes);
  numbers.push_back(5);
  return numbers;
}

bool uses_memory(const SiteList& list) { return list.sites.front().memory.has_value(); }

Pipeline sites_pipeline(const Capabilities& device, const SiteList& list) {
  const Component component = list.operand.component;
  Pipeline pipeline = matrix_pipeline(device, "khr/conditions.comp", list.operand).require(list.features);
  define_matrix(pipeline, "T", list.result);
  if (list.product) define_entry(pipeline, *list.product);
  pipeline.define("WIDE_T", has_arithmetic(component) ? "M_T" : "float").define("ELEMENT", constant_element(component));
  if (has_arithmetic(component)) pipeline.define("HAS_ARITHMETIC", 1);
  if (list.operand.use != list.result.use) pipeline.define("CHANGES_USE", 1);
  if (uses_memory(list)) {
    pipeline.define("MEMORY_ELEMENTS", static_cast<uint32_t>(memory_bytes(list.operand) / bytes_of(component)))
        .require({Feature::buffer_device_address});
  }
  const std::vector<uint64_t> numbers = site_numbers(list.operand);
  for (uint32_t i = 0; i < numbers.size(); ++i) {
    const auto number = static_cast<uint32_t>(numbers[i]);
    pipeline.define(numbered("NUMBER_", i), number).specialize(i, number);
  }
  for (size_t i = 0; i < list.sites.size(); ++i) {
    const TestSite& site = list.sites[i];
    pipeline.defines[macro(flow_macros, site.flow)] += text_of(site, i);
    pipeline.define(std::string("HAS_") + macro(action_macros, site.action), 1);
  }
  const auto results = static_cast<uint32_t>(std::ranges::count_if(list.sites, std::not_fn(&TestSite::stores)));
  return pipeline.define("RESULTS", results);
}

}  // namespace coopcheck
