// What the float execution modes promise for arithmetic and conversions, and what loads and stores must keep.
#include "reference/float_modes.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "cases/khr/convert.hpp"
#include "cases/support/assembly.hpp"
#include "cases/support/family.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck::khr_float_modes {
namespace {

using enum FloatControl;
using Controls = std::vector<FloatControl>;

constexpr double infinity = std::numeric_limits<double>::infinity();

bool is_governed(Component type) { return type == Component::f16 || type == Component::f32; }

bool has_modes(const Capabilities& device, const Controls& controls, Component type) {
  if (!is_governed(type) && type != Component::f64) return true;
  return std::ranges::all_of(controls, [&](FloatControl control) { return device.has(control, bits_of(type)); });
}

// For a shader with one float type. glslang would keep only the last of several widths.
Pipeline glsl_pipeline(const Capabilities& device, const char* shader, const MatrixType& type,
                       const Controls& controls) {
  Pipeline pipeline = matrix_pipeline(device, shader, type);
  for (const FloatControl control : controls) {
    pipeline.defines["EXECUTION_MODES"] +=
        fmt::format("spirv_execution_mode(capabilities = [{}], {}, {});\n", info_of(control).capability,
                    info_of(control).execution_mode, bits_of(type.component));
  }
  return pipeline;
}

std::string_view conversion_instruction(Component from) {
  if (is_float(from)) return "OpFConvert";
  return is_signed_integer(from) ? "OpConvertSToF" : "OpConvertUToF";
}

// Declares the modes for every width that has them, since a device may demand that the widths agree.
Pipeline conversion_pipeline(const Capabilities& device, const MatrixType& from, const MatrixType& to,
                             const Controls& controls) {
  Pipeline pipeline = assembly_pipeline(device, "khr/float_convert.spvasm", {{"M", from}, {"R", to}});
  for (const FloatControl control : controls) {
    const std::string_view name = info_of(control).name;
    pipeline.defines["MORE_CAPABILITIES"] += fmt::format("OpCapability {}\n", name);
    for (const uint32_t bits : float_control_widths) {
      if (device.has(control, bits))
        pipeline.defines["MORE_DECORATIONS"] += fmt::format("OpExecutionMode %main {} {}\n", name, bits);
    }
  }
  return pipeline.define("CONVERSION", std::string(conversion_instruction(from.component)));
}

template <class Draw>
Reals drawn(const MatrixType& type, Draw draw) {
  return tabulate(type.rows, type.columns, [&](uint32_t, uint32_t) { return draw(); });
}

// Magnitudes from `least` to `most` times the smallest normal number of `narrow`, whose two lowest bits are clear.
Reals near_subnormals(const MatrixType& type, Component narrow, double least, double most, Random& random) {
  const double step = 4 * ulp(narrow, 0);
  const auto steps = [&](double times) { return static_cast<int64_t>(times * smallest_normal(narrow) / step); };
  return drawn(type, [&] {
    return random.either_sign(step *
                              static_cast<double>(random.between(std::max<int64_t>(1, steps(least)), steps(most))));
  });
}

Reals one_of_each(const MatrixType& type, const std::vector<double>& magnitudes, Random& random) {
  return drawn(type, [&] { return random.either_sign(magnitudes[random.below(magnitudes.size())]); });
}

Reals special_numbers(const MatrixType& type, Random& random) {
  return one_of_each(type, {0, infinity, std::nan(""), 1.5, 3}, random);
}

// Subnormals, unless they are to be special.
Matrix unusual_values(const MatrixType& type, bool special, Random& random) {
  if (special) return encode(type.component, special_numbers(type, random));
  const uint64_t fractions = (uint64_t{1} << static_cast<uint32_t>(fraction_bits(type.component))) - 1;
  const uint64_t sign = (bit_mask(type.component) / 2) + 1;
  return {type.component, tabulate(type.rows, type.columns, [&](uint32_t, uint32_t) {
            return (random.coin() ? sign : 0) | (1 + (random.bits() % fractions));
          })};
}

struct Operands {
  Reals x;
  Reals y;
  Reals factor;
};

// No result is subnormal, and a double holds each exactly.
Operands dense_operands(const MatrixType& type, Random& random) {
  const auto dense = [&] { return decode(dense_floats(type.component, type.rows, type.columns, -2, 3, random)); };
  return {dense(), dense(), dense()};
}

// Flushing need not reach operands, so there they are normal.
template <bool normal>
Operands tiny_operands(const MatrixType& type, Random& random) {
  const auto tiny = [&] { return near_subnormals(type, type.component, normal ? 1 : 0, normal ? 2 : 1.5, random); };
  Operands operands{tiny(), tiny(), one_of_each(type, {0.25, 0.5, 1}, random)};
  operands.factor(0, 0) = 0.5;
  return operands;
}

Operands special_operands(const MatrixType& type, Random& random) {
  Operands operands{special_numbers(type, random), special_numbers(type, random), special_numbers(type, random)};
  for (size_t i = 3; i < operands.x.values.size(); i += 7) {
    operands.x.values[i] = random.either_sign(largest(type.component));
    operands.y.values[i] = random.either_sign(largest(type.component));
  }
  return operands;
}

Dispatch arithmetic_dispatch(const MatrixType& type, const Controls& controls, const Operands& in) {
  const auto result = [&](auto operation) {
    return rounded_under(controls, type.component, tabulate(type.rows, type.columns, operation));
  };
  const auto sum = [&](double sign) {
    Expected expected = result([&](uint32_t i, uint32_t j) { return in.x(i, j) + (sign * in.y(i, j)); });
    // The sign of a zero that comes from cancelling depends on the rounding, which is the driver's choice.
    for (size_t i = 0; i < in.x.values.size(); ++i) {
      const double y = sign * in.y.values[i];
      if (in.x.values[i] + y == 0 && std::signbit(in.x.values[i]) != std::signbit(y))
        expected.allowed.values[i] = point(0);
    }
    return expected;
  };
  const auto bits = [&](const Reals& values) { return encode(type.component, values); };
  return {.buffers = buffers(plain_input("in", type, {bits(in.factor), bits(in.x), bits(in.y)}),
                             plain_output("out", type,
                                          {sum(1), sum(-1),
                                           result([&](uint32_t i, uint32_t j) { return in.x(i, j) * in.factor(i, j); }),
                                           result([&](uint32_t i, uint32_t j) { return in.x(i, j) * in.factor(0, 0); }),
                                           result([&](uint32_t i, uint32_t j) { return -in.x(i, j); })}))};
}

void enumerate_arithmetic(const Capabilities& device, Cases& cases) {
  struct Mode {
    const char* name;
    FloatControl control;
    Operands (*operands)(const MatrixType&, Random&);
  };
  for (const Mode& mode :
       {Mode{"rte", round_to_even, dense_operands}, Mode{"rtz", round_to_zero, dense_operands},
        Mode{"preserve", denorm_preserve, tiny_operands<false>}, Mode{"flush", denorm_flush, tiny_operands<true>},
        Mode{"special", special_values, special_operands}}) {
    for (const Component component : {Component::f16, Component::f32}) {
      std::vector<MatrixType> types = matrix_types(device);
      std::erase_if(types, [&](const MatrixType& type) { return type.component != component; });
      const std::string name = fmt::format("{}_{}", mode.name, name_of(component));
      const Cases in_mode = cases.with({{"mode", name}});
      for (const MatrixType& type : some_of(in_mode, name, types)) {
        if (!has_modes(device, {mode.control}, component)) continue;
        const Pipeline pipeline = glsl_pipeline(device, "khr/float_arithmetic.comp", type, {mode.control});
        for (const char* data : {"data0", "data1", "data2"}) {
          in_mode.add({{"type", type}, {"data", data}}, pipeline, [=](Random& random) {
            return arithmetic_dispatch(type, {mode.control}, mode.operands(type, random));
          });
        }
      }
    }
  }
  cases.lacks("a float execution mode for f16 or f32 matrices");
}

Reals within_range(const MatrixType& from, Component to, Random& random) {
  return decode(convertible_values(from, to, random));
}

Reals around_subnormals(const MatrixType& from, Component /*to*/, Random& random) {
  return near_subnormals(from, Component::f16, 0, 2, random);
}

Reals subnormals(const MatrixType& from, Component /*to*/, Random& random) {
  return decode(unusual_values(from, false, random));
}

// Half are in range. Of the others, none is so close to the end of the range that rounding could bring it back.
Reals overflowing(const MatrixType& from, Component to, Random& random) {
  const double least = 2 * largest(to);
  const double most = std::min(largest(from.component), 1000 * least);
  return map_grid(within_range(from, to, random), [&](double x) {
    const double beyond = std::floor(least + ((most - least) * random.fraction()));
    return random.coin() ? x : std::copysign(beyond, x);
  });
}

Reals special_or_overflowing(const MatrixType& from, Component to, Random& random) {
  Reals values = special_numbers(from, random);
  if (largest(from.component) < 4 * largest(to)) return values;
  const Reals others = overflowing(from, to, random);
  for (size_t i = 1; i < values.values.size(); i += 3) values.values[i] = others.values[i];
  return values;
}

struct Conversion {
  const char* name;
  Controls controls;
  Reals (*values)(const MatrixType&, Component, Random&);
  bool (*suits)(Component from, Component to);
};

bool narrows(Component from, Component to) { return from == Component::f32 && to == Component::f16; }
bool is_between_governed(Component from, Component to) { return is_governed(from) && is_governed(to); }
bool must_round(Component from, Component to) {
  return is_governed(to) &&
         (narrows(from, to) || (is_integer(from) && bytes_of(from) >= bytes_of(to) && bytes_of(from) < 8));
}
bool can_overflow(Component from, Component to) { return must_round(from, to) && largest(from) > 4 * largest(to); }
bool widens_float8(Component from, Component to) { return is_float8(from) && to == Component::f16; }
bool leaves_float8(Component from, Component to) {
  return is_governed(from) && is_float8(to) && largest(from) > 4 * largest(to);
}

Dispatch conversion_dispatch(const Conversion& mode, const MatrixType& from, const MatrixType& to, Random& random) {
  const Matrix values = encode(from.component, mode.values(from, to.component, random));
  // An 8-bit subnormal is kept without a mode.
  const Controls promised = is_float8(from.component) ? Controls{denorm_preserve} : mode.controls;
  return {.buffers = buffers(plain_input("in", from, {values}),
                             plain_output("out", to, {rounded_under(promised, to.component, decode(values))}))};
}

void enumerate_conversions(const Capabilities& device, Cases& cases) {
  // Only OpFConvert must heed infinities, so an integer overflows only where the result stays finite.
  for (const Conversion& mode : {Conversion{"rte", {round_to_even}, within_range, must_round},
                                 Conversion{"rtz", {round_to_zero}, within_range, must_round},
                                 Conversion{"preserve", {denorm_preserve}, around_subnormals, is_between_governed},
                                 Conversion{"flush", {denorm_flush}, around_subnormals, narrows},
                                 Conversion{"special", {special_values}, special_or_overflowing, is_between_governed},
                                 Conversion{"overflow_rte", {special_values, round_to_even}, overflowing, narrows},
                                 Conversion{"overflow_rtz", {round_to_zero}, overflowing, can_overflow},
                                 Conversion{"overflow_fp8", {special_values}, overflowing, leaves_float8},
                                 Conversion{"subnormal_fp8", {}, subnormals, widens_float8}}) {
    for (const auto& [from, to] : convertible_pairs(matrix_types(device))) {
      if (!mode.suits(from.component, to.component)) continue;
      if (!has_modes(device, mode.controls, from.component) || !has_modes(device, mode.controls, to.component))
        continue;
      cases.add({{"mode", mode.name}, {"type", from}, {"to", fmt::format("to_{}", name_of(to.component))}},
                conversion_pipeline(device, from, to, mode.controls),
                with_four_buffers(std::bind_front(conversion_dispatch, mode, from, to)));
    }
  }
  cases.lacks("a float execution mode, and two matrix types that differ only in their component type");
}

// A signaling NaN may come back quiet.
Expected moved(const Matrix& values) {
  Expected expected{.ideal = values, .alternative = values.bits};
  expected.allowed = map_grid(decode(values), [](double x) { return x == 0 ? Interval{1, 0} : point(x); });
  return expected;
}

void enumerate_moves(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    if (!is_float(type.component)) continue;
    for (const std::string_view values : {"subnormal", "subnormal_under_flush", "special"}) {
      const bool special = values == "special";
      const Controls controls = special                 ? Controls{special_values}
                                : values == "subnormal" ? Controls{}
                                                        : Controls{denorm_flush};
      if (!controls.empty() && !is_governed(type.component) && type.component != Component::f64) continue;
      if (!has_modes(device, controls, type.component)) continue;
      Pipeline pipeline = glsl_pipeline(device, "khr/float_move.comp", type, controls);
      const Placement turned = least_placement(type, Layout::column_major);
      pipeline.define("COLUMN_STRIDE", static_cast<uint32_t>(turned.stride / bytes_of(type.component)));
      // Each width has modes of its own.
      const std::string width = fmt::format("bits{}", 8 * bytes_of(type.component));
      cases.add({{"values", values}, {"width", width}, {"type", type}}, pipeline, [=](Random& random) {
        const Matrix by_rows = unusual_values(type, special, random);
        const Matrix by_columns = unusual_values(type, special, random);
        return Dispatch{.buffers = buffers(plain_input("rows", type, {by_rows}),
                                           input("columns", by_columns, addresses_of(type, turned)),
                                           output("to_columns", moved(by_rows), addresses_of(type, turned)),
                                           plain_output("to_rows", type, {moved(by_columns)}))};
      });
    }
  }
  cases.lacks("a float entry");
}

FamilyTraits traits(std::string_view rules) {
  return {.rule = rules, .sample = 3, .quick = Coverage::values, .quick_ignores = "type"};
}

const Cap precision_cap{"khr.float_arithmetic|khr.float_convert",
                        "They leave out f64, 64-bit integers and division.",
                        {},
                        "Vulkan promises f64 only the precision of f32, and a quotient need not be correctly rounded."};

const Family arithmetic{
    "khr.float_arithmetic",
    traits("khr.float.rte[mode=rte*] khr.float.rtz[mode=rtz*] khr.float.denorm_preserve[mode=preserve*] "
           "khr.float.denorm_flush[mode=flush*] khr.float.special_values[mode=special*]"),
    enumerate_arithmetic};
const Family conversions{
    "khr.float_convert",
    traits("khr.float.rte[mode=rte*] khr.float.rtz[mode=rtz*] khr.float.denorm_preserve[mode=preserve*] "
           "khr.float.denorm_flush[mode=flush*] khr.float.special_values[mode=special*] "
           "khr.convert.overflow[mode=special|overflow_rt*] float8.overflow[mode=overflow_fp8] "
           "float8.subnormals[mode=subnormal_fp8]"),
    enumerate_conversions};
const Family moves{
    "khr.float_move",
    {.rule = "khr.float.move_subnormals[values=subnormal*] khr.float.move_special_values[values=special]",
     .sample = 3,
     .quick_ignores = "type"},
    enumerate_moves};

}  // namespace
}  // namespace coopcheck::khr_float_modes
