#include <fmt/format.h>

#include "cases/support/chain.hpp"
#include "cases/support/family.hpp"
#include "cases/support/samples.hpp"
#include "cases/support/slots.hpp"
#include "reference/elementwise.hpp"

namespace coopcheck {
namespace {

constexpr const char* shader = "khr/operand_source.comp";
constexpr uint32_t instances = 4;
constexpr uint32_t most_units = 3;

struct Source {
  std::string_view name;
  bool differs = false;              // Between scope instances.
  uint32_t subgroup_operations = 0;  // The VkSubgroupFeatureFlags that it needs.

  [[nodiscard]] uint32_t units(uint32_t instance) const { return differs ? (instance % 3) + 1 : most_units; }
};

constexpr std::array sources{Source{"literal"},
                             Source{"spec_constant"},
                             Source{"spec_expression"},
                             Source{"push_constant"},
                             Source{"uniform_buffer"},
                             Source{"storage_buffer"},
                             Source{"each_invocation"},
                             Source{"uniform_array", true},
                             Source{"storage_array", true},
                             Source{"shared_array", true},
                             Source{"computed", true},
                             Source{"broadcast", true, 0x8},
                             Source{"reduction", true, 0x4}};

// What becomes of the operand. The multiply's loop count is apart, since it needs an entry.
enum class Operand : uint8_t { load_offset, load_stride, store_offset, store_stride, fill, scale, loop_count };
constexpr std::array operand_names{"load_offset", "load_stride", "store_offset", "store_stride",
                                   "fill",        "scale",       "loop_count"};

// Strides are tried with A and accumulators by rows, and B by columns, as kernels have them.
Layout layout_of(const MatrixType& type) { return type.use == Use::b ? Layout::column_major : Layout::row_major; }

Buffer results(Operand operand, const Source& source, const Slots& slots, const Buffer& in) {
  const MatrixType& type = slots.type;
  Buffer out = canvas("out", instances * slots.size());
  for (uint32_t instance = 0; instance < instances; ++instance) {
    const uint32_t units = source.units(instance);
    const Matrix fill = encode(type.component, Reals(type.rows, type.columns, units));
    Expected value = exactly(slots.read(in, slots.at(0)));
    Addresses addresses = slots.at(instance);
    switch (operand) {
      case Operand::load_offset:
      case Operand::loop_count: value = exactly(slots.read(in, slots.at(0, 1, Layout::row_major, units))); break;
      case Operand::load_stride: value = exactly(slots.read(in, slots.at(0, units, layout_of(type)))); break;
      case Operand::store_offset: addresses = slots.at(instance, 1, Layout::row_major, units); break;
      case Operand::store_stride: addresses = slots.at(instance, units, layout_of(type)); break;
      case Operand::fill: value = exactly(fill); break;
      case Operand::scale: value = elementwise(Arithmetic::scale, value.ideal, fill); break;
    }
    expect(out, numbered("out", instance), std::move(value), std::move(addresses));
  }
  return out;
}

using MakeBuffers = std::function<std::vector<Buffer>(Random&)>;

void add_case(const Capabilities& device, Cases& cases, const Params& params, Pipeline pipeline, const MatrixType& type,
              const Source& source, uint32_t unit, const MakeBuffers& make, Tier tier) {
  const bool has_operations = (source.subgroup_operations & ~device.limits.subgroup_supported_operations) == 0;
  if (!has_operations) return;
  const uint32_t held = hold_instances(pipeline, device, type.scope, 2);
  const uint32_t invocations = std::max(type.invocations, held * device.limits.subgroup_size);
  pipeline.define(macro_of(source.name))
      .define("UNIT", unit)
      .specialize(0, most_units * unit)
      .specialize(1, most_units);
  const auto prepare = [=](Random& random) {
    std::vector<uint64_t> values(instances + invocations, most_units * unit);
    for (uint32_t instance = 0; instance < instances; ++instance) values[instance] = source.units(instance) * unit;
    Dispatch dispatch{
        .buffers = make(random), .push_constants = words({most_units * unit}), .workgroups = {instances / held, 1, 1}};
    dispatch.buffers.push_back(uniform_buffer("values", values));
    return dispatch;
  };
  cases.add(params, pipeline, prepare, tier);
}

void add_operand(const Capabilities& device, Cases& cases, const Source& source, Operand operand) {
  const char* name = operand_names.at(static_cast<size_t>(operand));
  std::vector<MatrixType> types = matrix_types(device);
  std::erase_if(types, [&](const MatrixType& x) { return operand == Operand::scale && !has_arithmetic(x.component); });
  Tier tier = Tier::quick;
  for (const MatrixType& type : chosen_for(fmt::format("{}/{}", name, source.name), types, 3)) {
    const Slots slots{type, most_units + 1};
    Pipeline pipeline = matrix_pipeline(device, shader, type)
                            .define(macro_of(name))
                            .define("LAYOUT", static_cast<uint32_t>(layout_of(type)))
                            .define("WIDE_T", has_arithmetic(type.component) ? "M_T" : "float");
    slots.define(pipeline);
    const auto unit = static_cast<uint32_t>(operand < Operand::fill ? slots.line() / bytes_of(type.component) : 1);
    const auto make = [=](Random& random) {
      const Buffer in = slots.source(1, operand == Operand::scale, random);
      return buffers(in, results(operand, source, slots, in));
    };
    add_case(device, cases, {name, source.name, type}, pipeline, type, source, unit, make,
             std::exchange(tier, Tier::full));
  }
}

void add_multiply_count(const Capabilities& device, Cases& cases, const Source& source) {
  // A constant count is unrolled, which is costly to compile. One of them is enough for the quick tier.
  Tier tier = source.name == "literal" || source.name == "spec_expression" ? Tier::full : Tier::quick;
  for (const Entry& entry : chosen_for(std::string(source.name), chainable(distinct_entries(device), most_units), 2)) {
    const auto make = [=](Random& random) {
      const ChainOperands operands(entry, most_units, most_units, random);
      std::vector<Expected> sums;
      for (uint32_t instance = 0; instance < instances; ++instance) {
        std::vector<Term> terms;
        terms.reserve(most_units);
        for (uint32_t k = 0; k < source.units(instance); ++k) terms.push_back({k, k});
        sums.push_back(operands.sum(0, terms));
      }
      return operands.buffers_with(std::move(sums));
    };
    add_case(device, cases, {"multiply_count", source.name, entry}, entry_pipeline(device, shader, entry),
             entry.result_type(), source, 1, make, std::exchange(tier, Tier::full));
  }
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Source& source : sources) {
    for (size_t operand = 0; operand < operand_names.size(); ++operand) {
      add_operand(device, cases, source, static_cast<Operand>(operand));
    }
    add_multiply_count(device, cases, source);
  }
}

const Family family{
    "khr.operand_source",
    {.rule = "SPV_KHR_cooperative_matrix: an operand need only be dynamically uniform within the scope"},
    enumerate};

}  // namespace
}  // namespace coopcheck
