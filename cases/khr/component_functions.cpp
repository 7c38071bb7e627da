// Components go through each operator and built-in function of scalars, and into another matrix.
#include <fmt/format.h>

#include <cmath>

#include "cases/support/family.hpp"

namespace coopcheck::khr_component_functions {
namespace {

struct ScalarFunction {
  const char* glsl;
  double (*of)(double);
};

// The number from outside. Each x is from 1 to 12, or for a float so many quarters.
constexpr double y = 2;

constexpr double choice(bool holds, double x) { return holds ? x : 20; }

// clang-format off
constexpr auto comparisons = std::to_array<ScalarFunction>({
    {"x < y ? x : M_T(20)", [](double x) { return choice(x < y, x); }},
    {"x <= y ? x : M_T(20)", [](double x) { return choice(x <= y, x); }},
    {"x > y ? x : M_T(20)", [](double x) { return choice(x > y, x); }},
    {"x >= y ? x : M_T(20)", [](double x) { return choice(x >= y, x); }},
    {"x == y ? x : M_T(20)", [](double x) { return choice(x == y, x); }},
    {"x != y ? x : M_T(20)", [](double x) { return choice(x != y, x); }},
});

constexpr auto float_functions = std::to_array<ScalarFunction>({
    {"x / y", [](double x) { return x / y; }},
    {"mod(x, y + 0.1)", [](double x) { return std::fmod(x, y + 0.1); }},
    {"pow(x, y)", [](double x) { return x * x; }},
    {"exp(x)", [](double x) { return std::exp(x); }},
    {"exp2(x)", [](double x) { return std::exp2(x); }},
    {"log(x)", [](double x) { return std::log(x); }},
    {"log2(x)", [](double x) { return std::log2(x); }},
    {"sqrt(x)", [](double x) { return std::sqrt(x); }},
    {"inversesqrt(x)", [](double x) { return 1 / std::sqrt(x); }},
    {"sin(x)", [](double x) { return std::sin(x); }},
    {"cos(x)", [](double x) { return std::cos(x); }},
    {"tanh(x)", [](double x) { return std::tanh(x); }},
    {"abs(x)", [](double x) { return x; }},
    {"floor(x)", [](double x) { return std::floor(x); }},
    {"ceil(x)", [](double x) { return std::ceil(x); }},
    {"trunc(x)", [](double x) { return std::trunc(x); }},
    {"roundEven(x)", [](double x) { return std::nearbyint(x); }},
    {"fract(x)", [](double x) { return x - std::floor(x); }},
    {"step(y, x)", [](double x) { return x < y ? 0.0 : 1.0; }},
    {"isnan(x) || isinf(x) ? y : x", [](double x) { return x; }},
    {"float(int(x))", [](double x) { return std::trunc(x); }},
    {"float(uint(x))", [](double x) { return std::trunc(x); }},
});

constexpr auto integer_functions = std::to_array<ScalarFunction>({
    {"x / y", [](double x) { return std::trunc(x / y); }},
    {"x % y", [](double x) { return std::fmod(x, y); }},
    {"~x & M_T(15)", [](double x) { return 15 - x; }},
    {"min(x, y)", [](double x) { return std::min(x, y); }},
    {"max(x, y)", [](double x) { return std::max(x, y); }},
    {"M_T(float(x) * 1.5)", [](double x) { return std::trunc(x * 1.5); }},
});
// clang-format on

// Far wider than Vulkan allows any of these functions, since what is tested is which component they get.
Expected roughly(Component type, const Reals& values) {
  if (is_integer(type)) return exactly(encode(type, values));
  return within(type, map_grid(values, [](double x) { return widened(point(x), (1 + std::abs(x)) / 512); }));
}

Dispatch functions_dispatch(const MatrixType& type, const std::vector<ScalarFunction>& functions, Random& random) {
  const Reals x = map_grid(small_multiples(type.rows, type.columns, 12, is_float(type.component) ? 0.25 : 1, random),
                           [](double value) { return std::abs(value); });
  std::vector<Expected> results;
  results.reserve(functions.size());
  for (const ScalarFunction& function : functions) results.push_back(roughly(type.component, map_grid(x, function.of)));
  return {.buffers = buffers(plain_input("in", type, {encode(type.component, x)}),
                             plain_output("out", type, std::move(results))),
          .push_constants = words({encode(type.component, y)})};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Component component : {Component::f32, Component::s32, Component::u32}) {
    std::vector<ScalarFunction> functions(comparisons.begin(), comparisons.end());
    const auto own = is_float(component) ? std::span<const ScalarFunction>(float_functions) : integer_functions;
    functions.insert(functions.end(), own.begin(), own.end());
    std::string steps;
    for (size_t i = 0; i < functions.size(); ++i) steps += fmt::format("STEP({}, ({}))\n", i, functions[i].glsl);

    std::vector<MatrixType> types = matrix_types(device);
    std::erase_if(types, [&](const MatrixType& type) { return type.component != component; });
    const Cases of_component = cases.with({{"component", component}});
    for (const MatrixType& type : some_of(of_component, "functions", types)) {
      of_component.add({{"type", type}},
                       matrix_pipeline(device, "khr/component_functions.comp", type)
                           .define("STEPS", steps)
                           .define("STEP_COUNT", static_cast<uint32_t>(functions.size())),
                       [=](Random& random) { return functions_dispatch(type, functions, random); });
    }
  }
  cases.lacks("a matrix type with components of 32 bits");
}

const Family family{
    "khr.component_functions",
    {.rule = "khr.composite.divergent", .sample = 2, .quick = Coverage::values, .quick_ignores = "type", .lean = true},
    enumerate};

}  // namespace
}  // namespace coopcheck::khr_component_functions
