// Each kind of value as an extra argument of a per-element function.
#include <fmt/format.h>

#include "cases/nv2/matrix_functions.hpp"
#include "cases/support/family.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck {
namespace {

// The push constants p and q, the word behind the address, and the elements of two more matrices.
struct Given {
  double p, q, word, y, z;
};

struct Kind {
  const char* name;
  const char* parameters;  // Each is declared `const in`.
  const char* arguments;
  const char* value;
  double (*expected)(const Given&);
  FeatureSet needs;
};

constexpr uint32_t specialized = 9;
constexpr auto mixed = [](const Given& in) { return in.p + (2 * in.q); };

constexpr auto kinds = std::to_array<Kind>({
    {"literal", "uint a", "7u", "a", [](const Given&) { return 7.0; }},
    {"specialized", "uint a", "specialized", "a", [](const Given&) { return double{specialized}; }},
    {"signed", "int a", "-int(p)", "20 + a", [](const Given& in) { return 20 - in.p; }},
    {"float", "float a", "float(p) * 0.25", "a * 4", [](const Given& in) { return in.p; }},
    {"half", "float16_t a, const in uint b", "float16_t(p), q", "uint(a) + 2 * b", mixed, {Feature::shader_float16}},
    {"bytes",
     "uint8_t a, const in uint8_t b",
     "uint8_t(p), uint8_t(q)",
     "uint(a) + 2 * uint(b)",
     mixed,
     {Feature::shader_int8}},
    {"long", "uint64_t a", "pack64(uvec2(p, q))", "uint(a) + 2 * uint(a >> 32)", mixed, {Feature::shader_int64}},
    {"boolean", "bool a, const in bool b", "p > 0, q > 99", "(a ? 5 : 1) + (b ? 20 : 10)",
     [](const Given&) { return 15.0; }},
    {"vector", "uvec3 a", "uvec3(p, 1, q)", "a.x * a.y + 2 * a.z", mixed},
    {"square", "mat2 a", "mat2(p, 0, q, 1)", "a[0][0] + 2 * a[1][0]", mixed},
    {"array", "uint a[3]", "uint[3](p, q, q)", "a[0] + a[1 + row % 2] * 2", mixed},
    {"structure", "Pair a", "Pair(float(p), uvec2(0, q))", "a.first + 2 * a.second.y", mixed},
    {"address",
     "Address a",
     "address",
     "a.word",
     [](const Given& in) { return in.word; },
     {Feature::buffer_device_address}},
    {"matrices", "M_T a, const in uint b, const in M_T c", "y, p, z", "WIDE_T(a) + WIDE_T(b) + WIDE_T(2) * WIDE_T(c)",
     [](const Given& in) { return in.y + in.p + (2 * in.z); }},
    {"copied_matrix", "M_T a", "copied_in_array(y, z)", "a", [](const Given& in) { return in.y; }},
    {"many", "uint a, const in uint b, const in uint c, const in uint d, const in uint e, const in uint f",
     "p, q, p + 1, q + 2, p + 3, 4u", "(a + c - e) + (b + d) + (f - 4)", mixed},
});

const Cap type_cap{
    "*.callback_arguments",
    "They leave out 8-bit floats and 64-bit components.",
    {},
    "The first hold too few whole numbers, and glslang has no matrices of the others beside arguments of every width."};

// Every sum is a whole number that each type holds.
Dispatch callback_dispatch(const MatrixType& type, const Kind& kind, Random& random) {
  const auto small = [&](uint32_t /*row*/, uint32_t /*column*/) { return 1.0 + static_cast<double>(random.below(15)); };
  const std::array tiles{tabulate(type.rows, type.columns, small), tabulate(type.rows, type.columns, small),
                         tabulate(type.rows, type.columns, small)};
  const uint64_t p = 1 + random.below(7);
  const uint64_t q = 8 + random.below(7);
  const uint64_t word = 16 + random.below(30);
  const Reals sums = tabulate(type.rows, type.columns, [&](uint32_t i, uint32_t j) {
    const Given given{static_cast<double>(p), static_cast<double>(q), static_cast<double>(word), tiles[1](i, j),
                      tiles[2](i, j)};
    return tiles[0](i, j) + (((3 * i) + j) % 8) + kind.expected(given);
  });
  const auto bits = [&](const Reals& values) { return encode(type.component, values); };
  Dispatch dispatch{
      .buffers = buffers(plain_input("in", type, {bits(tiles[0]), bits(tiles[1]), bits(tiles[2])}),
                         plain_output("out", type, {exactly(bits(sums))}), uniform_buffer("word", {word})),
      .push_constants = words({0, 0, p, q})};
  if (kind.needs.has(Feature::buffer_device_address)) dispatch.addresses = {{.offset = 0, .buffer = 2}};
  return dispatch;
}

}  // namespace

void add_callback_arguments(const Capabilities& device, Cases& cases, Dialect dialect) {
  if (dialect == Dialect::nv2 && !can_use_nv2_instructions(device, cases)) return;
  std::vector<MatrixType> types = matrix_types(device);
  std::erase_if(types,
                [](const MatrixType& type) { return is_float8(type.component) || bytes_of(type.component) == 8; });
  for (const Kind& kind : kinds) {
    const Cases of_kind = cases.with({{"argument", kind.name}}).requiring(kind.needs);
    for (const MatrixType& type : some_of(of_kind, kind.name, types)) {
      // The semicolon tells that these 64-bit types are real, and need no stand-ins.
      Pipeline pipeline = matrix_pipeline(device, "nv2/callback_arguments.comp", type)
                              .define("PARAMETERS", fmt::format("const in {} /* ; */", kind.parameters))
                              .define("ARGUMENTS", kind.arguments)
                              .define("VALUE", kind.value)
                              .define("WIDE_T", is_float(type.component) ? "float" : "int")
                              .specialize(0, specialized);
      define_matrix(pipeline, "R", type);
      if (kind.needs.has(Feature::buffer_device_address)) pipeline.define("WITH_ADDRESS");
      if (dialect == Dialect::maintenance1) pipeline.define("MAINTENANCE1");
      of_kind.add({{"type", type}}, pipeline, [=](Random& random) { return callback_dispatch(type, kind, random); });
    }
  }
}

}  // namespace coopcheck
