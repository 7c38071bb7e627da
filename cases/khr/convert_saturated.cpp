#include "cases/khr/convert.hpp"
#include "cases/support/family.hpp"

namespace coopcheck::khr_convert_saturated {
namespace {

// Every third value is finite, but beyond what `to` holds.
Dispatch saturated_dispatch(const MatrixType& from, const MatrixType& to, Random& random) {
  const double most = largest(to.component);
  const double beyond = std::min(largest(from.component), 1000 * most);
  const Matrix values =
      encode(from.component, map_grid(decode(convertible_values(from, to.component, random)), [&](double x) {
               if (random.below(3) != 0) return x;
               return random.either_sign(most + ((beyond - most) * random.fraction()));
             }));
  const Bounds allowed = map_grid(
      decode(values), [&](double x) { return rounded_either_way(to.component, point(std::clamp(x, -most, most))); });
  return {.buffers =
              buffers(plain_input("in", from, {values}), plain_output("out", to, {within(to.component, allowed)}))};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const auto& [from, to] : convertible_pairs(matrix_types(device))) {
    if (!is_float8(to.component) || !is_float(from.component) || is_float8(from.component)) continue;
    Pipeline pipeline = matrix_pipeline(device, "khr/convert.comp", from);
    define_matrix(pipeline, "R", to);
    cases.add({{"type", from}, {"to", std::string("to_").append(name_of(to.component))}}, pipeline,
              [source = from, target = to](Random& random) { return saturated_dispatch(source, target, random); });
  }
  cases.lacks("an 8-bit float matrix type and a wider float one of the same shape and use");
}

const Family family{"khr.convert_saturated",
                    {.rule = "float8.saturate", .needs = {Feature::cooperative_matrix, Feature::float8_matrix}},
                    enumerate};

}  // namespace
}  // namespace coopcheck::khr_convert_saturated
