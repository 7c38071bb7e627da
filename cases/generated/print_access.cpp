#include "cases/generated/print_access.hpp"

#include <fmt/format.h>

#include "cases/support/pipelines.hpp"
#include "cases/support/placement.hpp"

namespace coopcheck::generator {
namespace {

constexpr uint32_t literal_components = 4;

// A block is a word, from which it picks a component.
std::string declared_decoder(Writer& writer, Component type) {
  writer.declare(fmt::format(
      "layout(buffer_reference, buffer_reference_align = 4) readonly buffer Word_{0} {{ {1} parts[{2}]; }};\n"
      "{1} decode_{0}(const in Word_{0} word, const in uint block[2], const in uint inside[2]) {{\n"
      "  return word.parts[inside[1]];\n}}",
      name_of(type), glsl_scalar(type), 4 / bytes_of(type)));
  return fmt::format("decode_{}", name_of(type));
}

}  // namespace

void print_components(Writer& writer, const MatrixType& type, Option option, const std::string& target,
                      const std::string& source, bool is_scalar) {
  using fmt::format;
  const bool is_fresh = option == Option::fresh || option == Option::fresh_literals;
  const std::string scalar = glsl_scalar(type.component);
  const std::string to = is_fresh ? "made" : target;
  const auto from = [&](std::string_view index) { return is_scalar ? "other" : format("other[{}]", index); };

  writer.line(format("{{ {} other = {};", is_scalar ? scalar : name_of(type), source));
  if (is_fresh) writer.line(format("  {} made;", name_of(type)));
  std::string first = "0";
  if (option == Option::literal_indices || option == Option::fresh_literals) {
    for (uint32_t i = 0; i < literal_components; ++i) {
      const std::string index = format("{} % HELD({})", i, type.elements());
      writer.line(format("  {}[{}] = {};", to, index, from(index)));
    }
    first = format("min({}, HELD({}))", literal_components, type.elements());
  }

  std::string body = format("{}[e] {} {};", to, option == Option::adds ? "+=" : "=", from("e"));
  if (option == Option::in_vectors) {
    body = format("{{ {0} two = {0}({1}, {2}); {3}[e] = two.x; {3}[e / 2] = two.y; }}", glsl_vector(type.component, 2),
                  from("e"), from("e / 2"), to);
  } else if (option == Option::through_shared) {
    const std::string spill = format("spill_{}", name_of(type.component));
    writer.declare(format("shared {} {}[WORKGROUP_SIZE];", scalar, spill));
    body = format("{{ {0}[gl_LocalInvocationIndex] = {1}; {2}[e] = {0}[gl_LocalInvocationIndex]; }}", spill, from("e"),
                  to);
  }
  writer.line(format("  for (int e = {}; e < {}.length(); ++e) {}{} }}", first, is_scalar ? to : "other", body,
                     is_fresh ? format(" {} = made;", target) : ""));
}

void print_tensor_access(Writer& writer, const Statement& x, const MatrixType& type, const std::string& matrix,
                         const std::string& start) {
  using fmt::format;
  const bool decodes = x.option == Option::decoded;
  const uint32_t size = bytes_of(type.component);
  const uint32_t lines = line_count(type, x.access.layout);
  const uint32_t length = type.elements() / lines;

  const std::string_view mode = x.guard ? "Constant" : "Undefined";
  writer.line(
      format("{{ tensorLayoutNV<2, gl_CooperativeMatrixClampMode{0}NV> tensor = "
             "createTensorLayoutNV(2, gl_CooperativeMatrixClampMode{0}NV);",
             mode));
  const auto set = [&](std::string_view what, const std::string& first, const std::string& second) {
    writer.line(format("  tensor = setTensorLayout{}NV(tensor, {}, {});", what, first, second));
  };
  if (decodes) set("BlockSize", "1", std::to_string(4 / size));
  const std::string height = x.guard ? writer.scalar(x.guard->lines) : std::to_string(lines);
  set("Dimension", height, x.guard ? writer.scalar(x.guard->bytes, size) : std::to_string(length));
  set("Stride", writer.scalar(x.access.stride, decodes ? 4 : size), "1");
  writer.line(format("  coopMat{}TensorNV({}, {}, sliceTensorLayoutNV(tensor, 0, {}, 0, {}){}{}); }}",
                     x.action == Action::load ? "Load" : "Store", matrix, start, lines, length,
                     x.access.layout == Layout::column_major ? ", createTensorViewNV(2, false, 1, 0)" : "",
                     decodes ? ", " + declared_decoder(writer, type.component) : ""));
}

}  // namespace coopcheck::generator
