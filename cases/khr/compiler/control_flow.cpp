#include <fmt/format.h>

#include "cases/khr/compiler/constructs.hpp"
#include "cases/khr/compiler/forms.hpp"
#include "cases/khr/compiler/slots.hpp"
#include "cases/khr/convert.hpp"
#include "cases/support/chain.hpp"
#include "reference/elementwise.hpp"

namespace coopcheck {
namespace {

constexpr const char* shader = "khr/control_flow.comp";
constexpr uint32_t instances = 4;
constexpr uint32_t most_steps = 6;
constexpr uint32_t most_slots = 10;

// The variants of the steps that a path has taken so far.
using Steps = std::vector<uint32_t>;

struct Stored {
  Expected value;
  Addresses addresses;
};

// An operation's side of a case.
struct Model {
  std::vector<Buffer> inputs;
  std::function<Expected(const Steps&)> matrix;
  std::function<Stored(uint32_t variant, uint32_t slot)> store;  // Only if a step stores.
};

Dispatch follow_paths(const Construct& construct, const Slots& slots, Model model, uint32_t workgroups) {
  const std::vector<uint64_t> paths{2, 0, 3, 1};
  Buffer result = canvas("out", slots.size() * instances * most_slots);
  for (uint32_t instance = 0; instance < instances; ++instance) {
    std::vector<Event> events;
    construct.trace(static_cast<uint32_t>(paths[instance]), events);
    Steps steps;
    uint32_t slot = instance;
    for (const Event event : events) {
      const bool shows = event == Event::show;
      if (!shows) steps.push_back(event == Event::step1 ? 1 : 0);
      if (!shows && !model.store) continue;
      Stored stored = shows ? Stored{model.matrix(steps), slots.at(slot)} : model.store(steps.back(), slot);
      expect(result, fmt::format("path{}_store{}", paths[instance], slot / instances), std::move(stored.value),
             std::move(stored.addresses));
      slot += instances;
    }
  }
  model.inputs.push_back(std::move(result));
  model.inputs.push_back(uniform_buffer("paths", paths));
  return {.buffers = std::move(model.inputs), .workgroups = {workgroups, 1, 1}};
}

// The two source buffers of an operation on one type.
struct Sources {
  Slots slots;
  std::array<Buffer, 2> buffers;

  [[nodiscard]] Matrix read(const Addresses& addresses) const { return slots.read(buffers[0], addresses); }
  [[nodiscard]] Matrix x(uint32_t slot) const { return read(slots.at(slot)); }
  [[nodiscard]] Matrix all(uint64_t bits) const {
    return {slots.type.component, {slots.type.rows, slots.type.columns, bits}};
  }
};

// An operation on one type either gives m after some steps, or stores.
struct Operation {
  std::string_view name;
  const char* step;  // The GLSL of its variant v.
  Expected (*matrix)(const Sources&, const Steps&) = nullptr;
  Stored (*store)(const Sources&, uint32_t variant, uint32_t slot) = nullptr;
  bool is_arithmetic = false;
};

Expected added(const Sources& in, const Steps& steps) {
  Expected sum = exactly(in.x(3));
  for (const uint32_t variant : steps) sum = elementwise(Arithmetic::add, sum.ideal, in.x(variant));
  return sum;
}

Expected last_operand(const Sources& in, const Steps& steps) { return exactly(in.x(steps.back())); }

constexpr std::array operations{
    Operation{"load_offset", "coopMatLoad(m, source, v * LINE, LINE, ROW_MAJOR)",
              [](const Sources& in, const Steps& steps) {
                return exactly(in.read(in.slots.at(0, 1, Layout::row_major, steps.back())));
              }},
    Operation{"load_stride", "coopMatLoad(m, source, 0, (v + 1) * LINE, ROW_MAJOR)",
              [](const Sources& in, const Steps& steps) { return exactly(in.read(in.slots.at(0, steps.back() + 1))); }},
    Operation{"load_layout", "coopMatLoad(m, source, 0, LINE, v)",
              [](const Sources& in, const Steps& steps) {
                return exactly(in.read(in.slots.at(0, 1, layouts.at(steps.back()))));
              }},
    Operation{"load_buffer", "coopMatLoad(m, EITHER(v, source, other), 0, LINE, ROW_MAJOR)",
              [](const Sources& in, const Steps& steps) {
                return exactly(in.slots.read(in.buffers.at(steps.back()), in.slots.at(0)));
              }},
    Operation{"load_next", "coopMatLoad(m, source, (steps + v) % 3 * SLOT, LINE, ROW_MAJOR), ++steps",
              [](const Sources& in, const Steps& steps) {
                return exactly(in.x(static_cast<uint32_t>(steps.size() - 1 + steps.back()) % 3));
              }},
    Operation{"store_offset", "PUT(x0, v * LINE, LINE, ROW_MAJOR)", nullptr,
              [](const Sources& in, uint32_t variant, uint32_t slot) {
                return Stored{exactly(in.x(0)), in.slots.at(slot, 1, Layout::row_major, variant)};
              }},
    Operation{"store_stride", "PUT(x0, 0, (v + 1) * LINE, ROW_MAJOR)", nullptr,
              [](const Sources& in, uint32_t variant, uint32_t slot) {
                return Stored{exactly(in.x(0)), in.slots.at(slot, variant + 1)};
              }},
    Operation{"store_layout", "PUT(x0, 0, LINE, v)", nullptr,
              [](const Sources& in, uint32_t variant, uint32_t slot) {
                return Stored{exactly(in.x(0)), in.slots.at(slot, 1, layouts.at(variant))};
              }},
    Operation{"store_object", "PUT(x##v, 0, LINE, ROW_MAJOR)", nullptr,
              [](const Sources& in, uint32_t variant, uint32_t slot) {
                return Stored{exactly(in.x(variant)), in.slots.at(slot)};
              }},
    Operation{"copy", "m = x##v", last_operand},
    Operation{"components", "for (int i = 0; i < m.length(); ++i) m[i] = x##v[i]", last_operand},
    Operation{
        "fill", "m = M_MATRIX(source[v])",
        [](const Sources& in, const Steps& steps) { return exactly(in.all(in.x(0).bits.values.at(steps.back()))); }},
    Operation{"add", "m += x##v", added, nullptr, true},
    Operation{"operator", "m = EITHER(v, x0 - x1, x0 * x1)",
              [](const Sources& in, const Steps& steps) {
                return elementwise(steps.back() == 0 ? Arithmetic::subtract : Arithmetic::multiply, in.x(0), in.x(1));
              },
              nullptr, true},
    Operation{"scale", "m = x0 * M_T(v + 2)",
              [](const Sources& in, const Steps& steps) {
                return elementwise(Arithmetic::scale, in.x(0),
                                   in.all(encode(in.slots.type.component, steps.back() + 2)));
              },
              nullptr, true},
};

Model one_type_model(const Operation& operation, const Slots& slots, Random& random) {
  const Sources in{slots, {slots.source(4, operation.is_arithmetic, random), slots.source(1, false, random)}};
  Model model{.inputs = buffers(in.buffers[0], in.buffers[1]), .matrix = [=](const Steps& steps) {
                return steps.empty() || operation.store != nullptr ? exactly(in.x(3)) : operation.matrix(in, steps);
              }};
  if (operation.store != nullptr) model.store = std::bind_front(operation.store, in);
  return model;
}

Model conversion_model(const MatrixType& from, const Slots& slots, Random& random) {
  const Component to = slots.type.component;
  const Buffer source = slots.source(4, false, random);
  const std::vector operands{convertible_values(from, to, random), convertible_values(from, to, random)};
  return {.inputs = buffers(source, plain_input("other", from, operands)), .matrix = [=](const Steps& steps) {
            return steps.empty() ? exactly(slots.read(source, slots.at(3))) : converted(operands[steps.back()], to);
          }};
}

// Variant v of a multiply takes tile v of the operands that vary, and tile 0 of the rest.
struct Multiplication {
  std::string_view name;
  const char* step;
  std::array<uint32_t, 3> varies;  // A, B and C.
  bool accumulates = false;
};

constexpr std::array multiplications{Multiplication{"mul_add_a", "m = mul_add(a##v, b0, c0)", {1, 0, 0}},
                                     Multiplication{"mul_add_b", "m = mul_add(a0, b##v, c0)", {0, 1, 0}},
                                     Multiplication{"mul_add_c", "m = mul_add(a0, b0, c##v)", {0, 0, 1}},
                                     Multiplication{"accumulate", "m = mul_add(a##v, b##v, m)", {1, 1, 0}, true}};

Model multiply_model(const Multiplication& operation, const Entry& entry, Random& random) {
  const ChainOperands operands(entry, 2, operation.accumulates ? most_steps : 1, random);
  return {.inputs = operands.inputs(), .matrix = [=](const Steps& steps) {
            std::vector<Term> terms;
            for (const uint32_t v : steps) terms.push_back({v * operation.varies[0], v * operation.varies[1]});
            if (operation.accumulates) return operands.sum(0, terms);
            if (steps.empty()) return exactly(encode(entry.result, Reals(entry.m, entry.n, 3)));
            return operands.sum(steps.back() * operation.varies[2], {terms.back()});
          }};
}

struct Conversion {
  MatrixType from;
  MatrixType to;

  friend std::string name_of(const Conversion& x) {
    return fmt::format("{}_to_{}", coopcheck::name_of(x.from), coopcheck::name_of(x.to.component));
  }
};

// Either workgroups or `subgroups` subgroups take the different paths.
void add_construct(const Capabilities& device, const Cases& cases, const Subjects& subjects, const Construct& construct,
                   uint32_t subgroups) {
  const auto cases_of = [&](std::string_view operation) {
    // Every operation meets a branch and a loop in the quick tier, and every construct a load.
    const bool quick =
        construct.name == "if_else" || (subgroups > 1 && (construct.name == "for" || operation == "load_next"));
    return cases.with({{"construct", construct.name},
                       {"operation", operation},
                       {"paths", subgroups > 1 ? "by_subgroup" : "by_workgroup"}},
                      quick ? Tier::quick : Tier::full);
  };
  const auto chosen = [&](std::string_view operation, const auto& all) {
    return some_of(cases_of(operation), fmt::format("{}/{}/{}", construct.name, operation, subgroups), all);
  };
  const auto add = [&](std::string_view operation, const char* step, const Param& subject, Pipeline pipeline,
                       const Slots& slots, const std::function<Model(Random&)>& model) {
    if (subgroups > 1 && hold_instances(pipeline, device, slots.type.scope, subgroups) == 1) return;
    slots.define(pipeline.define("CONSTRUCT", std::string(construct.glsl)).define("STEP(v)", step));
    cases_of(operation).add({subject}, pipeline, [=](Random& random) {
      return follow_paths(construct, slots, model(random), instances / subgroups);
    });
  };

  for (const Operation& operation : operations) {
    std::vector<MatrixType> types = subjects.types;
    std::erase_if(types, [&](const MatrixType& x) { return operation.is_arithmetic && !has_arithmetic(x.component); });
    for (const MatrixType& type : chosen(operation.name, types)) {
      add(operation.name, operation.step, {"type", type},
          matrix_pipeline(device, shader, type).define("OTHER_T", "M_T"), {type},
          std::bind_front(one_type_model, operation, Slots{type}));
    }
  }
  std::vector<Conversion> conversions;
  for (const auto& [from, to] : convertible_pairs(subjects.types)) conversions.push_back({from, to});
  for (const Conversion& conversion : chosen("convert", conversions)) {
    const auto& [from, to] = conversion;
    Pipeline pipeline = matrix_pipeline(device, shader, to);
    define_matrix(pipeline.define("CONVERT_OPCODE", conversion_opcode(from.component, to.component)), "OTHER", from);
    add("convert", "m = convert(y##v)", {"type", conversion}, pipeline, {to},
        std::bind_front(conversion_model, from, Slots{to}));
  }
  for (const Multiplication& operation : multiplications) {
    const std::vector<Entry>& all = subjects.entries;
    for (const Entry& entry : chosen(operation.name, operation.accumulates ? chainable(all, most_steps) : all)) {
      add(operation.name, operation.step, {"entry", entry},
          entry_pipeline(device, shader, entry).define("START", operation.accumulates ? "c0" : "R_MATRIX(R_T(3))"),
          {entry.result_type()}, std::bind_front(multiply_model, operation, entry));
    }
  }
}

const Family family{
    "khr.control_flow",
    // khr.conditions has each kind of flow with each instruction.
    {.rule = "khr.program.control_flow", .quick = Coverage::values},
    [](const Capabilities& device, Cases& cases) { add_control_flow(device, cases, advertised_subjects(device)); }};

}  // namespace

void add_control_flow(const Capabilities& device, const Cases& cases, const Subjects& subjects) {
  for (const Construct& construct : control_flow_constructs()) {
    for (const uint32_t subgroups : {1U, instances}) add_construct(device, cases, subjects, construct, subgroups);
  }
}

}  // namespace coopcheck
