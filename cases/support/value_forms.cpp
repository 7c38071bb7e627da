#include "cases/support/pipelines.hpp"
#include "cases/support/routing.hpp"

namespace coopcheck {
namespace {

struct Form {
  const char* name;
  Routing routing;
};

bool odd(uint32_t i) { return i % 2 != 0; }
Tiles swapped(uint32_t /*i*/) { return {1, 0}; }
Tiles swapped_if_odd(uint32_t i) { return odd(i) ? Tiles{1, 0} : Tiles{0, 1}; }
Tiles picked(uint32_t i) { return {i, 3 - i}; }
// Tile 4 replaces the i-th of four.
Tiles replaced(uint32_t i) {
  Tiles tiles{0, 1, 2, 3};
  tiles[i] = 4;
  return tiles;
}

// The shaders in shaders/khr/values_*.comp have each under its name.
constexpr std::array variable_forms{
    Form{"constant", [](uint32_t) { return Tiles{filled(3), filled(0)}; }},
    Form{"initializer", [](uint32_t i) { return Tiles{odd(i) ? 0 : filled(3)}; }},
    Form{"global_constant", [](uint32_t i) { return Tiles{odd(i) ? 0 : filled(5)}; }},
    Form{"global_initializer", [](uint32_t i) { return Tiles{odd(i) ? 0 : filled(5)}; }},
    Form{"global", swapped},
    Form{"copy", [](uint32_t) { return Tiles{2, 0}; }},
    Form{"swap", swapped_if_odd},
    Form{"conditional", swapped_if_odd},
    Form{"loop_swap", swapped_if_odd},
    Form{"loop_rotate", [](uint32_t i) { return Tiles{i % 3, (i + 1) % 3, (i + 2) % 3}; }},
    Form{"loop_previous", [](uint32_t i) { return Tiles{i + 1, i}; }},
    Form{"loop_constant", [](uint32_t i) { return Tiles{i == 0 ? filled(2) : i - 1}; }},
    Form{"component_swap", swapped},
    Form{"constant_component", [](uint32_t) { return Tiles{filled(5), filled(3)}; }},
    Form{"specialized_shape", picked},
};

constexpr std::array aggregate_forms{
    Form{"array_literal_index", swapped},
    Form{"array_read", picked},
    Form{"array_write", replaced},
    Form{"array_load", replaced},
    Form{"array_loop", [](uint32_t i) { return Tiles{i + 3, i + 2, i + 1, i}; }},
    Form{"array_copy", [](uint32_t i) { return Tiles{4, i}; }},
    Form{"array_constructor", picked},
    Form{"array_constant", [](uint32_t i) { return Tiles{filled(i + 1)}; }},
    Form{"array_global", replaced},
    Form{"array_exchange", swapped_if_odd},
    Form{"array_global_exchange", swapped_if_odd},
    Form{"array_nested", replaced},
    Form{"array_nested_copy", [](uint32_t i) { return odd(i) ? Tiles{2, 3} : Tiles{0, 1}; }},
    Form{"array_component", replaced},
    Form{"array_specialized_length", picked},
    Form{"struct_members", swapped},
    Form{"struct_constructor", picked},
    Form{"struct_copy", [](uint32_t) { return Tiles{0, 1, 2, 1}; }},
    Form{"struct_loop_swap", swapped_if_odd},
    Form{"struct_global", swapped},
    Form{"struct_component", swapped},
    Form{"struct_of_arrays", replaced},
    Form{"array_of_structs", replaced},
    Form{"struct_nested", replaced},
};

constexpr std::array function_forms{
    Form{"parameter_in", [](uint32_t) { return Tiles{0, 2, 0}; }},
    Form{"parameter_const", swapped},
    Form{"parameter_out", picked},
    Form{"parameter_inout", swapped_if_odd},
    Form{"parameter_twice", [](uint32_t) { return Tiles{0, 2}; }},
    Form{"parameter_constant", [](uint32_t) { return Tiles{filled(3), 0}; }},
    Form{"parameter_element", replaced},
    Form{"parameter_array", picked},
    Form{"parameter_array_inout", replaced},
    Form{"parameter_struct", swapped_if_odd},
    Form{"return_value", picked},
    Form{"return_early", swapped_if_odd},
    Form{"return_from_loop", picked},
    Form{"return_array", swapped_if_odd},
    Form{"return_struct", swapped},
    Form{"nested_calls", [](uint32_t i) { return Tiles{i}; }},
};

}  // namespace

Samples value_samples(const Capabilities& device, const Subjects& subjects) {
  Samples samples;
  const auto add = [&](const char* shader, std::span<const Form> forms) {
    for (const Form& form : forms) {
      for (const MatrixType& type : chosen_for(form.name, subjects.types, subjects.per_form)) {
        Pipeline pipeline = matrix_pipeline(device, shader, type).define(macro_of(form.name));
        pipeline.define("M_USE", static_cast<uint32_t>(type.use)).specialize(0, type.rows).specialize(1, type.columns);
        samples.push_back({{form.name, type}, pipeline.specialize(2, 4), routed(type, form.routing)});
      }
    }
  };
  add("khr/values_variables.comp", variable_forms);
  add("khr/values_aggregates.comp", aggregate_forms);
  add("khr/values_functions.comp", function_forms);
  return samples;
}

}  // namespace coopcheck
