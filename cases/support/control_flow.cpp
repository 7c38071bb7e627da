#include "cases/support/control_flow.hpp"

#include <fmt/format.h>

#include "cases/support/chain.hpp"
#include "cases/support/conversion.hpp"
#include "cases/support/family.hpp"
#include "cases/support/slots.hpp"
#include "reference/elementwise.hpp"

namespace coopcheck {
namespace {

constexpr const char* shader = "khr/control_flow.comp";
constexpr uint32_t instances = 4;

// What each of the four paths through a construct does: 0 and 1 are the variants of a step, and s shows the matrix.
struct Construct {
  std::string_view name;
  std::array<std::string_view, instances> paths;
};

constexpr std::array constructs{Construct{"if", {"s", "0s", "s", "0s"}},
                                Construct{"if_else", {"0s", "1s", "0s", "1s"}},
                                Construct{"flattened", {"0s", "0s", "1s", "1s"}},
                                Construct{"nested_if", {"s", "0s", "s", "1s"}},
                                Construct{"two_ifs", {"ss", "0ss", "s1s", "0s1s"}},
                                Construct{"switch", {"0s", "s", "1s", "0s"}},
                                Construct{"fallthrough", {"s", "0s1s", "1s", "s"}},
                                Construct{"for", {"s", "1s", "11s", "111s"}},
                                Construct{"do_while", {"s0s", "s0s0s", "s0s0s0s", "s0s0s0s0s"}},
                                Construct{"loop_branch", {"s", "0ss", "0s1ss", "0s1s0ss"}},
                                Construct{"break", {"0s", "010s", "01010s", "010101s"}},
                                Construct{"continue", {"00s10s1s", "0s100s1s", "0s10s10s", "0s10s10s1s"}},
                                Construct{"nested_loops", {"s", "0ss", "0s01ss", "0s01s011ss"}},
                                Construct{"return", {"0s1s", "0s", "0s1s", "0s"}},
                                Construct{"return_from_loop", {"s", "0s", "00s", "0001s"}}};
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
    Steps steps;
    uint32_t slot = instance;
    for (const char event : construct.paths.at(paths[instance])) {
      if (event != 's') steps.push_back(event == '1' ? 1 : 0);
      if (event != 's' && !model.store) continue;
      Stored stored = event == 's' ? Stored{model.matrix(steps), slots.at(slot)} : model.store(steps.back(), slot);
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
    Operation{"load_offset",
              [](const Sources& in, const Steps& steps) {
                return exactly(in.read(in.slots.at(0, 1, Layout::row_major, steps.back())));
              }},
    Operation{"load_stride",
              [](const Sources& in, const Steps& steps) { return exactly(in.read(in.slots.at(0, steps.back() + 1))); }},
    Operation{"load_layout",
              [](const Sources& in, const Steps& steps) {
                return exactly(in.read(in.slots.at(0, 1, layouts.at(steps.back()))));
              }},
    Operation{"load_buffer",
              [](const Sources& in, const Steps& steps) {
                return exactly(in.slots.read(in.buffers.at(steps.back()), in.slots.at(0)));
              }},
    Operation{"load_next",
              [](const Sources& in, const Steps& steps) {
                return exactly(in.x(static_cast<uint32_t>(steps.size() - 1 + steps.back()) % 3));
              }},
    Operation{"store_offset", nullptr,
              [](const Sources& in, uint32_t variant, uint32_t slot) {
                return Stored{exactly(in.x(0)), in.slots.at(slot, 1, Layout::row_major, variant)};
              }},
    Operation{"store_stride", nullptr,
              [](const Sources& in, uint32_t variant, uint32_t slot) {
                return Stored{exactly(in.x(0)), in.slots.at(slot, variant + 1)};
              }},
    Operation{"store_layout", nullptr,
              [](const Sources& in, uint32_t variant, uint32_t slot) {
                return Stored{exactly(in.x(0)), in.slots.at(slot, 1, layouts.at(variant))};
              }},
    Operation{"store_object", nullptr,
              [](const Sources& in, uint32_t variant, uint32_t slot) {
                return Stored{exactly(in.x(variant)), in.slots.at(slot)};
              }},
    Operation{"copy", last_operand},
    Operation{"components", last_operand},
    Operation{"fill", [](const Sources& in,
                         const Steps& steps) { return exactly(in.all(in.x(0).bits.values.at(steps.back()))); }},
    Operation{"add", added, nullptr, true},
    Operation{"operator",
              [](const Sources& in, const Steps& steps) {
                return elementwise(steps.back() == 0 ? Arithmetic::subtract : Arithmetic::multiply, in.x(0), in.x(1));
              },
              nullptr, true},
    Operation{"scale",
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

Model multiply_model(std::string_view operation, const Entry& entry, Random& random) {
  const bool accumulates = operation == "accumulate";
  const ChainOperands operands(entry, 2, accumulates ? most_steps : 1, random);
  return {.inputs = operands.inputs(), .matrix = [=](const Steps& steps) {
            std::vector<Term> terms;
            for (const uint32_t variant : steps) terms.push_back({variant, variant});
            if (accumulates) return operands.sum(0, terms);
            if (steps.empty()) return exactly(encode(entry.result, Reals(entry.m, entry.n, 3)));
            const auto tile = [&](char operand) { return operation.back() == operand ? steps.back() : 0; };
            return operands.sum(tile('c'), {{tile('a'), tile('b')}});
          }};
}

// Adds the samples of one construct, in which either workgroups or subgroups take the different paths.
class ConstructSamples {
 public:
  ConstructSamples(const Capabilities& device, const Subjects& subjects, const Construct& construct, uint32_t subgroups)
      : device_(&device), subjects_(&subjects), construct_(&construct), subgroups_(subgroups) {}

  void add_to(Samples& samples) const {
    for (const Operation& operation : operations) {
      std::vector<MatrixType> types = subjects_->types;
      std::erase_if(types,
                    [&](const MatrixType& x) { return operation.is_arithmetic && !has_arithmetic(x.component); });
      for (const MatrixType& type : chosen(operation.name, types)) {
        Pipeline pipeline = matrix_pipeline(*device_, shader, type).define("OTHER_T", "M_T");
        add(samples, operation.name, type, pipeline, {type}, std::bind_front(one_type_model, operation, Slots{type}));
      }
    }
    for (const Conversion& conversion : chosen("convert", conversions())) {
      const auto& [from, to] = conversion;
      Pipeline pipeline = matrix_pipeline(*device_, shader, to);
      define_matrix(pipeline.define("CONVERT_OPCODE", conversion_opcode(from.component, to.component)), "OTHER", from);
      add(samples, "convert", conversion, pipeline, {to}, std::bind_front(conversion_model, from, Slots{to}));
    }
    for (const std::string_view operation : {"mul_add_a", "mul_add_b", "mul_add_c", "accumulate"}) {
      const std::vector<Entry>& all = subjects_->entries;
      for (const Entry& entry : chosen(operation, operation == "accumulate" ? chainable(all, most_steps) : all)) {
        add(samples, operation, entry, entry_pipeline(*device_, shader, entry), {entry.result_type()},
            std::bind_front(multiply_model, operation, entry));
      }
    }
  }

 private:
  struct Conversion {
    MatrixType from;
    MatrixType to;

    friend std::string name_of(const Conversion& x) {
      return fmt::format("{}_to_{}", coopcheck::name_of(x.from), coopcheck::name_of(x.to.component));
    }
  };

  [[nodiscard]] std::vector<Conversion> conversions() const {
    std::vector<Conversion> all;
    for (const auto& [from, to] : convertible_pairs(subjects_->types)) all.push_back({from, to});
    return all;
  }

  template <class T>
  [[nodiscard]] std::vector<T> chosen(std::string_view operation, const std::vector<T>& all) const {
    return chosen_for(fmt::format("{}/{}/{}", construct_->name, operation, subgroups_), all, subjects_->per_form);
  }

  // Every operation meets a branch and a loop in the quick tier, and every construct a load.
  [[nodiscard]] Tier tier_of(std::string_view operation) const {
    const std::string_view name = construct_->name;
    const bool quick = name == "if_else" || (subgroups_ > 1 && (name == "for" || operation == "load_next"));
    return quick ? Tier::quick : Tier::full;
  }

  void add(Samples& samples, std::string_view operation, Param subject, Pipeline pipeline, const Slots& slots,
           const std::function<Model(Random&)>& model) const {
    if (subgroups_ > 1 && hold_instances(pipeline, *device_, slots.type.scope, subgroups_) == 1) return;
    slots.define(pipeline.define(macro_of(construct_->name)).define(macro_of(operation)));
    samples.push_back(
        {{construct_->name, operation, subgroups_ > 1 ? "by_subgroup" : "by_workgroup", std::move(subject)},
         std::move(pipeline),
         [=, construct = construct_, workgroups = instances / subgroups_](Random& random) {
           return follow_paths(*construct, slots, model(random), workgroups);
         },
         tier_of(operation)});
  }

  const Capabilities* device_;
  const Subjects* subjects_;
  const Construct* construct_;
  uint32_t subgroups_;
};

}  // namespace

Samples control_flow_samples(const Capabilities& device, const Subjects& subjects) {
  Samples samples;
  for (const Construct& construct : constructs) {
    for (const uint32_t subgroups : {1U, instances})
      ConstructSamples(device, subjects, construct, subgroups).add_to(samples);
  }
  return samples;
}

}  // namespace coopcheck
