#include <fmt/format.h>

#include "cases/support/assembly.hpp"
#include "cases/support/family.hpp"
#include "cases/support/routing.hpp"

namespace coopcheck {
namespace {

// What a form needs beyond its lines in the shader.
enum class Needs : uint8_t {
  nothing,
  private_variable,   // %variable is a global.
  component_zero,     // Every invocation has a component.
  fill_constant,      // %chosen is a component, which must be 5 once it is specialized.
  use_constant,       // %chosen is the matrix's use.
  layout_constant,    // %chosen is the row-major layout.
  variable_pointers,  // Pointers into buffers are values.
};

struct Form {
  std::string name;
  Routing routing;
  Needs needs = Needs::nothing;
  std::string macro = macro_of(name);
  std::string value = "1";
  Component index = Component::u32;  // The type that TO_INDEX converts to.
};

Tiles swapped(uint32_t /*i*/) { return {1, 0}; }
Tiles swapped_if_odd(uint32_t i) { return i % 2 != 0 ? Tiles{1, 0} : Tiles{0, 1}; }
Tiles own_tile(uint32_t i) { return {i, 1}; }
Tiles threes_or_fives(uint32_t i) { return {filled(i % 2 != 0 ? 5 : 3), 1}; }
template <uint32_t value>
Tiles fill(uint32_t /*i*/) {
  return {filled(value), 1};
}

// The same form with an index of each of these types.
void add_indexed(std::vector<Form>& forms, const std::string& name, Routing routing,
                 std::initializer_list<Component> indices) {
  for (const Component index : indices) {
    forms.push_back({fmt::format("{}_{}", name, name_of(index)), routing, Needs::nothing, macro_of(name), "1", index});
  }
}

std::vector<Form> constant_forms() {
  return {{"null_matrix", fill<0>},
          {"null_array", fill<0>},
          {"null_struct", fill<0>},
          {"constant", fill<3>},
          {"constant_of_null", fill<0>},
          {"constant_array", fill<3>},
          {"constant_struct", fill<3>},
          {"constant_extract", fill<3>, Needs::component_zero},
          {"spec_constant", fill<5>, Needs::fill_constant},
          {"spec_type", swapped, Needs::use_constant},
          {"function_initializer", fill<3>},
          {"function_null", fill<0>},
          {"function_array_initializer", threes_or_fives},
          {"function_null_array", fill<0>},
          {"private_initializer", fill<3>, Needs::private_variable},
          {"private_null", fill<0>, Needs::private_variable},
          {"private_array_initializer", threes_or_fives, Needs::private_variable},
          {"callee_initializer", [](uint32_t) { return Tiles{filled(3), filled(3)}; }},
          {"undef_phi", swapped},
          {"undef_array", swapped}};
}

std::vector<Form> composite_forms() {
  std::vector<Form> forms{{"construct_array", swapped},
                          {"construct_struct", swapped},
                          {"insert_nested", swapped},
                          {"insert_component", swapped, Needs::component_zero},
                          {"insert_nested_component", swapped, Needs::component_zero},

                          {"copy_object", swapped},
                          {"copy_object_array", swapped},
                          {"copy_logical", swapped},
                          {"copy_pointer", swapped},
                          {"load_then_overwrite", swapped},
                          {"volatile_variable", swapped},
                          {"copy_memory", swapped},
                          {"copy_memory_private", swapped, Needs::private_variable},
                          {"copy_memory_array", swapped_if_odd},
                          {"copy_memory_struct", swapped},
                          {"select_array", swapped_if_odd},
                          {"select_struct", swapped_if_odd}};
  add_indexed(forms, "chain_component", swapped, {Component::u16, Component::s32, Component::u64});
  add_indexed(forms, "chain_array", swapped_if_odd, {Component::u8, Component::s32, Component::s64});
  return forms;
}

std::vector<Form> flow_forms() {
  return {{"phi", swapped_if_odd},
          {"phi_constant", threes_or_fives},
          {"phi_array", swapped_if_odd},
          {"phi_struct", swapped_if_odd},
          {"phi_switch", swapped_if_odd},
          {"phi_swap", swapped_if_odd},
          {"phi_lost_copy", [](uint32_t i) { return Tiles{i, i + 1}; }},
          {"call_by_value", swapped_if_odd},
          {"call_dont_inline", swapped_if_odd},
          {"call_array_by_value", swapped},
          {"call_by_pointer", swapped},
          {"call_by_private_pointer", swapped, Needs::private_variable}};
}

std::vector<Form> access_forms() {
  std::vector<Form> forms{{"available_visible", [](uint32_t) { return Tiles{1, 1}; }},
                          {"spec_layout", swapped, Needs::layout_constant},
                          {"null_layout", swapped},
                          {"chain_in_steps", own_tile},
                          {"ptr_access_chain", own_tile, Needs::variable_pointers},
                          {"pointer_select", own_tile, Needs::variable_pointers},
                          {"pointer_phi", own_tile, Needs::variable_pointers},
                          {"pointer_parameter", own_tile, Needs::variable_pointers}};
  add_indexed(forms, "chain_index", own_tile, {Component::s32, Component::u64});
  for (const auto& [name, operands] : {std::pair{"no_operands", "None"},
                                       {"volatile", "Volatile"},
                                       {"aligned", "Aligned 4"},
                                       {"nontemporal", "Nontemporal"},
                                       {"non_private", "NonPrivatePointer"},
                                       {"many_operands", "Volatile|Aligned|Nontemporal|NonPrivatePointer 4"}}) {
    forms.push_back({name, swapped, Needs::nothing, "MEMORY_OPERANDS", operands});
  }
  return forms;
}

void meet_needs(Pipeline& pipeline, Needs needs, const MatrixType& type) {
  const auto specialize = [&](uint32_t value) {
    pipeline.specialize(0, value).defines["MORE_DECORATIONS"] += "\nOpDecorate %chosen SpecId 0";
  };
  switch (needs) {
    case Needs::nothing:
    case Needs::component_zero: break;
    case Needs::private_variable: pipeline.defines["MORE_GLOBALS"] += " %variable"; break;
    case Needs::fill_constant:
      // Pipelines specialize only 32-bit constants. One of another width keeps its default.
      pipeline.define("DEFAULT", bytes_of(type.component) == 4 ? 1 : 5);
      if (bytes_of(type.component) == 4) specialize(static_cast<uint32_t>(encode(type.component, 5)));
      break;
    case Needs::use_constant:
      pipeline.define("OTHER_USE", (static_cast<uint32_t>(type.use) + 1) % 3);
      specialize(static_cast<uint32_t>(type.use));
      break;
    case Needs::layout_constant: specialize(static_cast<uint32_t>(Layout::row_major)); break;
    case Needs::variable_pointers:
      pipeline.define("MORE_CAPABILITIES", "OpCapability VariablePointersStorageBuffer")
          .require({Feature::variable_pointers_storage_buffer})
          .defines["MORE_DECORATIONS"] += "\nOpDecorate %word_pointer ArrayStride 4";
      break;
  }
}

Pipeline form_pipeline(const Capabilities& device, const char* shader, const Form& form, const MatrixType& type) {
  Pipeline pipeline = assembly_pipeline(device, shader, {{"M", type}}, {form.index});
  pipeline.define(form.macro, form.value)
      .define("MORE_GLOBALS", "%workgroup_id")
      .define("MORE_DECORATIONS", "OpDecorate %workgroup_id BuiltIn WorkgroupId")
      .define("TO_INDEX", conversion_from_word(form.index))
      .define("MAIN", "%main = OpFunction %void None %main_type\n%entry = OpLabel")
      .define("LOAD", "${support/routing_load.spvasm}")
      .define("STORE",
              "OpCooperativeMatrixStoreKHR %out0 %r0 %n0 ${M_STRIDE}\n"
              "OpCooperativeMatrixStoreKHR %out1 %r1 %n0 ${M_STRIDE}\n${END}")
      .define("END", "OpReturn\nOpFunctionEnd");
  meet_needs(pipeline, form.needs, type);
  return pipeline;
}

void add_forms(Samples& samples, const Capabilities& device, const Subjects& subjects, const char* shader,
               const std::vector<Form>& forms) {
  for (const Form& form : forms) {
    std::vector<MatrixType> types = subjects.types;
    std::erase_if(types, [&](const MatrixType& type) {
      const uint32_t invocations = std::max(type.invocations, device.limits.subgroup_size);
      return line_bytes(type, Layout::row_major) % 4 != 0 ||
             (form.needs == Needs::component_zero && type.elements() % invocations != 0);
    });
    for (const MatrixType& type : chosen_for(form.name, types, subjects.per_form)) {
      samples.push_back({{form.name, type},
                         form_pipeline(device, shader, form, type),
                         with_four_buffers(routed(type, form.routing))});
    }
  }
}

}  // namespace

Samples instruction_samples(const Capabilities& device, const Subjects& subjects) {
  Samples samples;
  add_forms(samples, device, subjects, "khr/instructions_constants.spvasm", constant_forms());
  add_forms(samples, device, subjects, "khr/instructions_composites.spvasm", composite_forms());
  add_forms(samples, device, subjects, "khr/instructions_flow.spvasm", flow_forms());
  return samples;
}

Samples access_samples(const Capabilities& device, const Subjects& subjects) {
  Samples samples;
  add_forms(samples, device, subjects, "khr/access.spvasm", access_forms());
  return samples;
}

}  // namespace coopcheck
