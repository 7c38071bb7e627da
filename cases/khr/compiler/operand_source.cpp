#include <fmt/format.h>

#include "cases/khr/compiler/forms.hpp"
#include "cases/khr/compiler/slots.hpp"
#include "cases/support/chain.hpp"
#include "reference/elementwise.hpp"

namespace coopcheck::khr_operand_source {
namespace {

constexpr const char* shader = "khr/operand_source.comp";
constexpr uint32_t instances = 4;
constexpr uint32_t most_units = 3;

struct Source {
  std::string_view name;
  const char* operand;
  bool differs = false;  // Between scope instances.
  const char* declaration = "";
  const char* preparation = "";
  bool is_in_uniform_buffer = false;
  uint32_t subgroup_operations = 0;  // The VkSubgroupFeatureFlags that it needs.

  [[nodiscard]] uint32_t units(uint32_t instance) const { return differs ? (instance % 3) + 1 : most_units; }
};

constexpr std::array sources{
    Source{"literal", "(3 * UNIT)"},
    Source{"spec_constant", "specialized", false, "layout(constant_id = 0) const uint specialized = UNIT;"},
    Source{"spec_expression", "(multiple * UNIT)", false, "layout(constant_id = 1) const uint multiple = 1;"},
    Source{"push_constant", "pushed", false, "layout(push_constant) uniform Parameters { uint pushed; };"},
    Source{.name = "uniform_buffer", .operand = "same", .is_in_uniform_buffer = true},
    Source{"storage_buffer", "values[4]"},
    Source{"each_invocation", "values[4 + gl_LocalInvocationIndex]"},  // Uniform, though no compiler can know it.
    Source{.name = "uniform_array", .operand = "own[INSTANCE]", .differs = true, .is_in_uniform_buffer = true},
    Source{"storage_array", "values[INSTANCE]", true},
    Source{"shared_array", "staged[INSTANCE]", true, "shared uint staged[4];",
           "for (uint i = gl_LocalInvocationIndex; i < 4; i += WORKGROUP_SIZE) staged[i] = values[i]; barrier();"},
    Source{"computed", "((INSTANCE % 3 + 1) * UNIT)", true},
    Source{.name = "broadcast",
           .operand = "subgroupBroadcastFirst(subgroupElect() ? values[INSTANCE] : UNIT)",
           .differs = true,
           .subgroup_operations = 0x8},
    Source{.name = "reduction",
           .operand = "subgroupMax(gl_SubgroupInvocationID == 1 % SUBGROUP_SIZE ? values[INSTANCE] : UNIT)",
           .differs = true,
           .subgroup_operations = 0x4},
};

// What becomes of the operand. The multiply's loop count is apart, since it needs an entry.
enum class Effect : uint8_t { load_offset, load_stride, store_offset, store_stride, fill, scale };

struct OperandUse {
  const char* name;
  const char* glsl;
  Effect effect;
  bool counts_lines = true;  // Else the operand is a plain number.
};

constexpr std::array forms{
    OperandUse{"load_offset", "coopMatLoad(m, source, OPERAND, LINE, ROW_MAJOR); STORE", Effect::load_offset},
    OperandUse{"load_stride", "coopMatLoad(m, source, 0, OPERAND, LAYOUT); STORE", Effect::load_stride},
    OperandUse{"store_offset", "LOAD; coopMatStore(m, result, INSTANCE * SLOT + OPERAND, LINE, ROW_MAJOR)",
               Effect::store_offset},
    OperandUse{"store_stride", "LOAD; coopMatStore(m, result, INSTANCE * SLOT, OPERAND, LAYOUT)", Effect::store_stride},
    OperandUse{"fill", "m = M_MATRIX(M_T(WIDE_T(OPERAND))); STORE", Effect::fill, false},
    OperandUse{"scale", "LOAD; m *= M_T(OPERAND); STORE", Effect::scale, false},
    OperandUse{"loop_count",
               "for (uint k = 0; k < OPERAND; ++k) coopMatLoad(m, source, (k + 1) * LINE, LINE, ROW_MAJOR); STORE",
               Effect::load_offset, false},
};

// Strides are tried with A and accumulators by rows, and B by columns, as kernels have them.
Layout layout_of(const MatrixType& type) { return type.use == Use::b ? Layout::column_major : Layout::row_major; }

Buffer results(Effect effect, const Source& source, const Slots& slots, const Buffer& in) {
  const MatrixType& type = slots.type;
  Buffer out = canvas("out", instances * slots.size());
  for (uint32_t instance = 0; instance < instances; ++instance) {
    const uint32_t units = source.units(instance);
    const Matrix fill = encode(type.component, Reals(type.rows, type.columns, units));
    Expected value = exactly(slots.read(in, slots.at(0)));
    Addresses addresses = slots.at(instance);
    switch (effect) {
      case Effect::load_offset: value = exactly(slots.read(in, slots.at(0, 1, Layout::row_major, units))); break;
      case Effect::load_stride: value = exactly(slots.read(in, slots.at(0, units, layout_of(type)))); break;
      case Effect::store_offset: addresses = slots.at(instance, 1, Layout::row_major, units); break;
      case Effect::store_stride: addresses = slots.at(instance, units, layout_of(type)); break;
      case Effect::fill: value = exactly(fill); break;
      case Effect::scale: value = elementwise(Arithmetic::scale, value.ideal, fill); break;
    }
    expect(out, numbered("out", instance), std::move(value), std::move(addresses));
  }
  return out;
}

using MakeBuffers = std::function<std::vector<Buffer>(Random&)>;

void add_case(const Capabilities& device, const Cases& cases, const Param& subject, Pipeline pipeline,
              const MatrixType& type, const Source& source, uint32_t unit, const MakeBuffers& make, Tier tier) {
  const bool has_operations = (source.subgroup_operations & ~device.limits.subgroup_supported_operations) == 0;
  if (!has_operations) return;
  const uint32_t held = hold_instances(pipeline, device, type.scope, 2);
  const uint32_t invocations = std::max(type.invocations, held * device.limits.subgroup_size);
  if (source.is_in_uniform_buffer) pipeline.define("UNIFORM_VALUES");
  pipeline.define("OPERAND", source.operand)
      .define("DECLARATION", source.declaration)
      .define("PREPARATION", source.preparation)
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
  cases.add({subject}, pipeline, prepare, tier);
}

void add_form(const Capabilities& device, const Cases& cases, const Source& source, const OperandUse& form) {
  const bool scales = form.effect == Effect::scale;
  std::vector<MatrixType> types = matrix_types(device);
  std::erase_if(types, [&](const MatrixType& x) { return scales && !has_arithmetic(x.component); });
  // khr.conditions has these pairs too, which is enough for a software device's quick tier.
  const bool is_repeated =
      fits_any("literal|*_constant|*_buffer", source.name) && fits_any("load_*|store_*|fill", form.name);
  Tier tier = is_repeated && device.identity.is_software() ? Tier::full : Tier::quick;
  for (const MatrixType& type : some_of(cases, fmt::format("{}/{}", form.name, source.name), types)) {
    const Slots slots{type, most_units + 1};
    Pipeline pipeline = matrix_pipeline(device, shader, type)
                            .define("USE", form.glsl)
                            .define("LAYOUT", static_cast<uint32_t>(layout_of(type)))
                            .define("WIDE_T", has_arithmetic(type.component) ? "M_T" : "float");
    slots.define(pipeline);
    const auto unit = static_cast<uint32_t>(form.counts_lines ? slots.line() / bytes_of(type.component) : 1);
    const auto make = [=](Random& random) {
      const Buffer in = slots.source(1, scales, random);
      return buffers(in, results(form.effect, source, slots, in));
    };
    add_case(device, cases, {"type", type}, pipeline, type, source, unit, make, std::exchange(tier, Tier::full));
  }
}

// `quick_entries` are those that earlier sources have in the quick tier.
void add_multiply_count(const Capabilities& device, const Cases& cases, const Source& source,
                        std::set<Entry>& quick_entries) {
  // A constant count is unrolled, which is costly to compile. One of them is enough for a GPU's quick tier.
  const bool is_costly =
      fits_any(device.identity.is_software() ? "literal|spec_*" : "literal|spec_expression", source.name);
  Tier tier = is_costly ? Tier::full : Tier::quick;
  for (const Entry& entry :
       some_of(cases, std::string(source.name), chainable(distinct_entries(device), most_units), 2)) {
    // A software device's quick tier has one case for each entry.
    if (tier == Tier::quick && !quick_entries.insert(entry).second && device.identity.is_software()) tier = Tier::full;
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
    add_case(device, cases, {"entry", entry}, entry_pipeline(device, shader, entry), entry.result_type(), source, 1,
             make, std::exchange(tier, Tier::full));
  }
}

void enumerate(const Capabilities& device, Cases& cases) {
  std::set<Entry> quick_entries;
  for (const Source& source : sources) {
    const auto cases_of = [&](const char* form) { return cases.with({{"operand", form}, {"source", source.name}}); };
    for (const OperandUse& form : forms) add_form(device, cases_of(form.name), source, form);
    add_multiply_count(device, cases_of("multiply_count"), source, quick_entries);
  }
}

const Family family{"khr.operand_source",
                    {.rule = "khr.specialization.operands[source=spec_*,operand!=*_count] "
                             "khr.specialization.control_flow[source=spec_*,operand=*_count] "
                             "khr.program.uniform_operands",
                     .sample = 3,
                     .quick = Coverage::all},
                    enumerate};

}  // namespace
}  // namespace coopcheck::khr_operand_source
