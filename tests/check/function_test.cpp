// Whatever is made of GLSL's built-in functions, no correct driver is accused and no sound shader is blamed.
#include <fmt/format.h>

#include "framework/model/device/random.hpp"
#include "own_shader.hpp"

namespace coopcheck::function_test {
namespace {

// Each keeps its operands within its domain, and its result small.
constexpr auto forms = std::to_array<std::string_view>({"({0} + {1})",
                                                        "({0} - {1})",
                                                        "({0} * {1})",
                                                        "({0} / (1 + abs({1})))",
                                                        "fma({0}, {1}, {2})",
                                                        "sin({0})",
                                                        "cos({0})",
                                                        "tan(0.5 * sin({0}))",
                                                        "asin(0.9 * cos({0}))",
                                                        "acos(0.9 * sin({0}))",
                                                        "atan({0})",
                                                        "atan({0}, 1 + abs({1}))",
                                                        "sinh(sin({0}))",
                                                        "cosh(cos({0}))",
                                                        "tanh({0})",
                                                        "asinh({0})",
                                                        "acosh(1.5 + abs({0}))",
                                                        "atanh(0.9 * sin({0}))",
                                                        "exp(-abs({0}))",
                                                        "exp2(sin({0}))",
                                                        "log(0.5 + abs({0}))",
                                                        "log2(1 + {0} * {0})",
                                                        "sqrt(abs({0}))",
                                                        "inversesqrt(0.1 + abs({0}))",
                                                        "pow(0.1 + abs(sin({0})), cos({1}))",
                                                        "min({0}, {1})",
                                                        "max({0}, {1})",
                                                        "clamp({0}, -0.5, 0.7)",
                                                        "mix({0}, {1}, 0.3)",
                                                        "step({0}, {1})",
                                                        "smoothstep(-1, 1, {0})",
                                                        "floor(4 * {0})",
                                                        "ceil({0})",
                                                        "trunc(3 * {0})",
                                                        "round(2 * {0})",
                                                        "roundEven(2 * {0})",
                                                        "fract({0})",
                                                        "mod({0}, 0.75)",
                                                        "sign({0})",
                                                        "radians({0})",
                                                        "(0.01 * degrees({0}))",
                                                        "ldexp({0}, -2)",
                                                        "length(vec2({0}, {1}))",
                                                        "distance(vec2({0}, 1), vec2({1}, 2))",
                                                        "dot(vec3({0}, {1}, 1), vec3({1}, {2}, {0}))",
                                                        "normalize(vec2({0}, 1 + abs({1}))).x",
                                                        "cross(vec3({0}, {1}, 1), vec3({2}, 1, {0})).z",
                                                        "reflect(vec2({0}, {1}), vec2(0.6, 0.8)).y",
                                                        "float(float16_t({0}) * float16_t({1}))",
                                                        "unpackHalf2x16(packHalf2x16(vec2({0}, {1}))).y",
                                                        "unpackSnorm4x8(packSnorm4x8(vec4({0}))).z",
                                                        "float(int(8 * sin({0})))",
                                                        "({0} < {1} ? {2} : {0})"});

constexpr auto variations = std::to_array({"round_toward_zero", "round_to_other_neighbour", "flush_subnormals",
                                           "approximate_functions", "approximate_functions,round_toward_zero"});

template <class List>
auto any_of(const List& list, Random& random) {
  return list[static_cast<size_t>(random.between(0, std::ssize(list) - 1))];
}

std::string expression(Random& random, int depth) {
  if (depth == 0) return any_of(std::array{"x", "y", "z", "x", "0.5", "1.0"}, random);
  const std::array operands{expression(random, depth - 1), expression(random, depth - 1), expression(random, 0)};
  return fmt::format(fmt::runtime(any_of(forms, random)), operands[0], operands[1], operands[2]);
}

// Random, positive or constant. Errors that cancel in the first add up in the others.
std::string data(Random& random, int kind) {
  std::string text = "f32:";
  const double constant = static_cast<double>(random.between(1, 20)) / 10;
  for (int i = 0; i < 96; ++i) {
    const double drawn = static_cast<double>(random.between(kind == 0 ? -2000 : 1, 2000)) / 1000;
    text += fmt::format("{}{}", i == 0 ? "" : ",", kind == 2 ? constant : drawn);
  }
  return text;
}

using Functions = OwnShader;

// In the order given each partial sum is exact. But x + z rounds, so the result of another order is a step off.
TEST_F(Functions, ASumThatIsExactOnlyInOneOrderHasABound) {
  const std::string start = R"(layout(local_size_x = 1) in;
layout(binding = 0) buffer In { float x, y, z; }; layout(binding = 1) buffer Out { float made[]; };
void main() { made[0] = )";
  for (const char* sum : {"x + y + z", "dot(vec3(x, y, z), vec3(1))"}) {
    const auto judged = [&](const char* values) {
      return check_whole(start + sum + "; }", std::string("--buffer 1=f32:zero:1 --buffer 0=f32:") + values).out;
    };
    EXPECT_THAT(judged("1.00000012,0.99999988,4"), testing::HasSubstr("median bound")) << sum;
    EXPECT_THAT(judged("1,1,4"), testing::HasSubstr("exactly")) << sum;
  }
}

// lavapipe adds the last two terms first, and ends a whole step lower.
TEST_F(Functions, ThatBoundReachesTheNextFloat) {
  const Finished finished =
      check_whole(R"(layout(local_size_x = 1) in;
layout(binding = 0) buffer In { vec4 terms, ones; }; layout(binding = 1) buffer Out { float made; };
void main() { made = dot(terms.xyz, ones.xyz); })",
                  "--device bundled --buffer 1=f32:zero:1 --buffer 0=f32:1.7365,0.7635,3.473,0,1,1,1,0");
  EXPECT_EQ(finished.code, 0) << finished.out;
}

// --gtest_random_seed draws other programs.
TEST_F(Functions, NoLegalDriverIsAccused) {
  constexpr int programs = 18;
  int verdicts = 0;
  for (int i = 0; i < programs; ++i) {
    Random random("functions", static_cast<uint64_t>(i + 1000 * GTEST_FLAG_GET(random_seed)));
    std::string shader = R"(layout(local_size_x = 32) in;
layout(binding = 0) buffer In { float given[]; }; layout(binding = 1) buffer Out { float made[]; };
void main() {
  uint i = gl_LocalInvocationIndex; float x = given[i], y = given[32 + i], z = given[64 + i], sum = 0;
)";
    for (int k = 0; k < 12; ++k)
      shader += fmt::format("made[{} + i] = {}; sum += made[{} + i];\n", 32 * k, expression(random, 1 + k % 3), 32 * k);
    shader += "made[384 + i] = sum; }";
    const std::string options = "--buffer 1=f32:zero:416 --buffer 0=" + data(random, i % 3);
    SCOPED_TRACE(shader + options);
    for (const Finished& finished :
         {check_whole(shader, options, {{"COOPCHECK_VARIATION", any_of(variations, random)}}),
          check_whole(shader, options + " --device bundled")}) {
      if (finished.code != 0) expect_ending(finished, 2, "NO VERDICT");
      verdicts += finished.code == 0 ? 1 : 0;
    }
  }
  EXPECT_GE(verdicts, 2 * programs * 9 / 10);
}

}  // namespace
}  // namespace coopcheck::function_test
