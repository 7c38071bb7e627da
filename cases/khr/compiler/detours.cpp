// Offsets, strides and fill values that end in each opcode of scalar arithmetic.
#include <fmt/format.h>

#include "cases/support/family.hpp"
#include "framework/shader/rewrite/rewrite.hpp"

namespace coopcheck::khr_detours {
namespace {

enum class Operand : uint8_t { buffer, shared, address, float_fill, integer_fill };

struct OperandForm {
  Operand operand;
  const char* name;
  const char* macro;
};

constexpr std::array forms{
    OperandForm{Operand::buffer, "buffer", "BUFFER"}, OperandForm{Operand::shared, "shared", "SHARED"},
    OperandForm{Operand::address, "address", "ADDRESS"}, OperandForm{Operand::float_fill, "float_fill", "FILL"},
    OperandForm{Operand::integer_fill, "integer_fill", "FILL"}};

Dispatch detours_dispatch(const MatrixType& type, Operand operand, Random& random) {
  std::vector<Matrix> tiles;
  std::vector<Expected> results;
  for (uint32_t i = 0; i < detour_count; ++i) {
    const Reals small = small_multiples(type.rows, type.columns, 100, 0.25, random);
    tiles.push_back(operand == Operand::float_fill ? encode(type.component, small) : distinct_values(type, random));
    const Matrix filled{type.component, {type.rows, type.columns, tiles.back().bits(0, 0)}};
    results.push_back(exactly(operand >= Operand::float_fill ? filled : tiles.back()));
  }
  return {.buffers = buffers(plain_input("in", type, tiles), plain_output("out", type, std::move(results))),
          .push_constants = words({0, 0, 0, 0, 0, type.columns}),
          .addresses = {{0, 0}, {8, 1}}};
}

bool suits(const Capabilities& device, const MatrixType& type, Operand operand) {
  if (plain_placement(type).stride != line_bytes(type, Layout::row_major)) return false;
  if (operand == Operand::shared) return 2 * detour_count * type.bytes() <= shared_memory_for(device, type.scope);
  if (operand < Operand::float_fill) return true;
  // Narrow integers have one detour that words lack, and khr.flow fills matrices of those.
  if (operand == Operand::integer_fill) return is_integer(type.component) && bytes_of(type.component) < 4;
  return is_float(type.component) && has_arithmetic(type.component);
}

void enumerate(const Capabilities& device, Cases& cases) {
  std::string steps;
  for (uint32_t i = 0; i < detour_count; ++i) steps += fmt::format("STEP({}) ", i);
  for (const OperandForm& form : forms) {
    const bool is_slow =
        device.identity.is_software() && (form.operand == Operand::shared || form.operand == Operand::address);
    const Cases of_form = cases.with({{"operand", form.name}}, is_slow ? Tier::full : Tier::quick);
    std::vector<MatrixType> types = matrix_types(device);
    std::erase_if(types, [&](const MatrixType& type) {
      return bytes_of(type.component) > 4 || !suits(device, type, form.operand);
    });
    for (const MatrixType& type : some_of(of_form, form.name, types)) {
      Pipeline pipeline = matrix_pipeline(device, "khr/detours.comp", type)
                              .define(form.macro)
                              .define("TILES", detour_count)
                              .define("STEPS", steps)
                              .require({Feature::buffer_device_address});
      respell(pipeline, {{Rewrite::detours}});
      of_form.add({{"type", type}}, pipeline,
                  [=](Random& random) { return detours_dispatch(type, form.operand, random); });
    }
  }
}

const Family family{
    "khr.detours",
    {.rule = "khr.program.uniform_operands", .sample = 3, .quick = Coverage::values, .quick_ignores = "type"},
    enumerate};

}  // namespace
}  // namespace coopcheck::khr_detours
