#include "cases/nv2/matrix_functions.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cases/khr/convert.hpp"
#include "cases/support/family.hpp"
#include "framework/model/cap.hpp"
#include "reference/elementwise.hpp"
#include "reference/reduction.hpp"

namespace coopcheck {
namespace {

constexpr uint32_t most_elements = 16384;
const Cap size_cap{"nv2.reduce|nv2.per_element|nv2.convert_use|nv2.transpose",
                   "A multiple of a granularity has at most {} elements.",
                   {most_elements},
                   "Larger ones take a correct driver tens of seconds to compile, which must not become a "
                   "timeout."};

std::vector<SizedType> types_for(const Capabilities& device, const Cases& cases, Dialect dialect) {
  std::vector<SizedType> types = dialect == Dialect::nv2 ? nv2_types(device, cases) : listed_types(device);
  std::erase_if(types,
                [](const SizedType& type) { return type.granules > 1 && type.shape.elements() > most_elements; });
  return types;
}

constexpr uint32_t most_granules_for_other_types = 4;
const Cap other_types_cap{"nv2.reduce_integers|nv2.transpose_convert",
                          "A matrix has at most {} granules.",
                          {most_granules_for_other_types},
                          "nv2.reduce and nv2.transpose try the large shapes, which are slow to compile."};

Pipeline function_pipeline(const Capabilities& device, Dialect dialect, const char* shader, const SizedType& source,
                           const MatrixType& result, FeatureSet features) {
  Pipeline pipeline = matrix_pipeline(device, shader, source.shape).require(features);
  define_matrix(pipeline, "R", result);
  if (dialect == Dialect::maintenance1) pipeline.define("MAINTENANCE1");
  return pipeline;
}

// Whole numbers that `type` holds exactly. Either sign of zero passes.
Expected whole_numbers(Component type, const Reals& values) {
  return is_float(type) ? within(type, points(values)) : exactly(encode(type, values));
}

Dispatch one_to_one(const MatrixType& from, const Matrix& values, const MatrixType& to, Expected expected) {
  return {.buffers = buffers(plain_input("in", from, {values}), plain_output("out", to, {std::move(expected)}))};
}

// Every partial sum is exact, in any order. A group too large for that has zeros in it.
Matrix summable_values(const MatrixType& type, Reduction reduction, Random& random) {
  const double budget = type.component == Component::f16 ? 2048 : 0x1p24;
  const double each = budget / group_size(reduction, type.rows, type.columns);
  const auto most = static_cast<uint32_t>(std::clamp(each, 1.0, 100.0));
  Reals values = small_multiples(type.rows, type.columns, most, 1.0, random);
  const auto period = static_cast<size_t>(std::ceil(1 / std::min(each, 1.0)));
  const size_t phase = random.below(period);
  for (size_t i = 0; i < values.values.size(); ++i) values.values[i] *= i % period == phase ? 1 : 0;
  return encode(type.component, values);
}

// Vulkan promises f64 only the precision of f32, and the oracle holds no more than 53 bits of an integer.
Matrix comparable_values(const MatrixType& type, Random& random) {
  Component source = type.component;
  if (bytes_of(source) == 8)
    source = is_float(source) ? Component::f32 : integer_component(4, is_signed_integer(source));
  return encode(type.component, decode(distinct_values(source, type.rows, type.columns, random)));
}

Dispatch reduce_dispatch(const MatrixType& from, const MatrixType& to, Reduction reduction, Combiner combiner,
                         Random& random) {
  Matrix values;
  Reals reduced_values;
  // One sum in some dozens comes to zero, which an output of zeros would pass.
  while (std::ranges::all_of(reduced_values.values, [&](double x) { return encode(to.component, x) == 0; })) {
    values = combiner == Combiner::sum ? summable_values(from, reduction, random) : comparable_values(from, random);
    // Integer sums wrap, so reading them as signed gives the same bits and keeps them small.
    const Component reading = combiner == Combiner::sum && is_integer(values.type)
                                  ? integer_component(bytes_of(values.type), true)
                                  : values.type;
    reduced_values = reduced(decode({reading, values.bits}), reduction, combiner, to.rows, to.columns);
  }
  return one_to_one(from, values, to, whole_numbers(to.component, reduced_values));
}

// The source's own shape, and the first other one that the reduction allows and the device has.
std::vector<MatrixType> reduced_shapes(const Cases& cases, const MatrixType& source, Reduction reduction,
                                       const TypeSupport& support) {
  const auto resized = [&](uint32_t rows, uint32_t columns) {
    return MatrixType{source.component, source.use, rows, columns, source.scope, source.invocations};
  };
  if (reduction == Reduction::two_by_two) {
    if (source.rows % 2 != 0 || source.columns % 2 != 0) return {};
    return {resized(source.rows / 2, source.columns / 2)};
  }
  std::vector<MatrixType> shapes{source};
  for (const auto& [times, over] : {std::pair{1U, 3U}, {1U, 2U}, {2U, 1U}}) {
    const MatrixType other = resized(reduction == Reduction::column ? source.rows * times / over : source.rows,
                                     reduction == Reduction::column ? source.columns : source.columns * times / over);
    if (sampled(cases, shapes.size() == 1) && support.needs(other)) shapes.push_back(other);
  }
  return shapes;
}

void add_reduction(const Capabilities& device, Cases& cases, Dialect dialect, const SizedType& source,
                   Reduction reduction, const MatrixType& to, FeatureSet needs) {
  const MatrixType& from = source.shape;
  const std::string size = fmt::format("to_{}x{}", to.rows, to.columns);
  const Cases reductions = source.within(cases).with({{"reduction", reduction}});
  const Params drawn_by = reductions.with({{"result", to == from ? "same" : size}}).params();
  for (const Combiner combiner :
       one_of(reductions, drawn_by, "", std::array{Combiner::max, Combiner::sum, Combiner::sum})) {
    const Pipeline pipeline = function_pipeline(device, dialect, "nv2/reduce.comp", source, to, needs)
                                  .define("MASK", static_cast<uint32_t>(reduction))
                                  .define("COMBINED", combiner == Combiner::sum ? "x + y" : "max(x, y)");
    for (const char* data : {"0", "1", "2"}) {
      reductions.add(
          {{"combiner", combiner}, {"resize", to == from ? "same" : "resized"}, {"result", size}, {"data", data}},
          pipeline, [=](Random& random) { return reduce_dispatch(from, to, reduction, combiner, random); });
    }
  }
}

void add_reductions_of(const Capabilities& device, Cases& cases, Dialect dialect,
                       const std::function<bool(const SizedType&)>& suits) {
  const TypeSupport support(device, dialect == Dialect::nv2);
  for (SizedType source : types_for(device, cases, dialect)) {
    const MatrixType& from = source.shape;
    if (from.use != Use::accumulator || !has_arithmetic(from.component) || !suits(source)) continue;
    // No smaller one has a 2×2 reduction.
    if (source.granules == 4 && is_float(from.component)) source.tier = Tier::quick;
    for (const Reduction reduction : all_reductions) {
      for (const MatrixType& to : reduced_shapes(cases, from, reduction, support)) {
        if (const auto needs = support.needs(to)) add_reduction(device, cases, dialect, source, reduction, to, *needs);
      }
    }
  }
}

struct PerElementForm {
  std::string_view name;
  std::string_view call;  // The function of the shader, and its extra arguments.
  bool scalar;
  bool matrix;

  bool operator==(const PerElementForm&) const = default;
};
constexpr std::array per_element_forms{PerElementForm{"coordinates", "plain", false, false},
                                       PerElementForm{"scalar", "with_scalar, addend", true, false},
                                       PerElementForm{"matrix", "with_matrix, y", false, true},
                                       PerElementForm{"scalar_matrix", "with_both, addend, y", true, true}};

// The function is in shaders/nv2/per_element.comp.
Dispatch per_element_dispatch(const MatrixType& type, PerElementForm form, Random& random) {
  const Reals x = small_multiples(type.rows, type.columns, 100, 1, random);
  const Reals y = small_multiples(type.rows, type.columns, 100, 1, random);
  const uint32_t scalar = 1 + random.below(100);
  const Reals result = tabulate(type.rows, type.columns, [&](uint32_t row, uint32_t column) {
    return (2 * x(row, column)) + (((37 * row) + (11 * column)) % 127) + (form.scalar ? scalar : 0) -
           (form.matrix ? 3 * y(row, column) : 0);
  });
  return {.buffers = buffers(plain_input("in", type, {encode(type.component, x), encode(type.component, y)}),
                             plain_output("out", type, {whole_numbers(type.component, result)})),
          .push_constants = words({scalar})};
}

// A constructor reaches the other signedness by way of a matrix type that need not be advertised.
bool converts_in_one_step(Component from, Component to) {
  return is_float(from) || is_float(to) || is_signed_integer(from) == is_signed_integer(to);
}

// The types that `source` may become, with or without a transpose.
std::vector<MatrixType> other_uses(const MatrixType& source, Dialect dialect, bool transpose) {
  std::vector<Use> uses{Use::a, Use::b};
  if (source.use != Use::accumulator) {
    if (transpose || dialect == Dialect::nv2) return {};
    uses = {Use::accumulator};
  }
  const bool only_b_of_same_type = transpose && dialect == Dialect::nv2;
  std::vector<MatrixType> targets;
  for (const Use use : uses) {
    for (const Component component : all_components) {
      if (only_b_of_same_type && (use != Use::b || component != source.component)) continue;
      if (!converts_in_one_step(source.component, component)) continue;
      targets.push_back({component, use, transpose ? source.columns : source.rows,
                         transpose ? source.rows : source.columns, source.scope, source.invocations});
    }
  }
  return targets;
}

Dispatch change_dispatch(const MatrixType& from, const MatrixType& to, bool transpose, Random& random) {
  const bool is_move = from.component == to.component;
  const Matrix values = is_move ? distinct_values(from, random) : convertible_values(from, to.component, random);
  const Matrix moved = transpose ? transposed(values) : values;
  return one_to_one(from, values, to, is_move ? exactly(moved) : converted(moved, to.component));
}

void add_changes(const Capabilities& device, Cases& cases, Dialect dialect, bool transpose) {
  const TypeSupport support(device, dialect == Dialect::nv2);
  for (const SizedType& source : types_for(device, cases, dialect)) {
    for (const MatrixType& to : other_uses(source.shape, dialect, transpose)) {
      const std::optional<FeatureSet> needs = support.needs(to);
      const Cases change =
          source.within(cases).with({{"to", fmt::format("to_{}_{}", name_of(to.component), name_of(to.use))}});
      // A multiple keeps the change of use alone, and one in four of the others.
      const bool kept = source.features.empty() || to.component == source.shape.component;
      if (!needs || !(kept || one_in(change, change.params(), "", 4))) continue;
      Pipeline pipeline = function_pipeline(device, dialect, "nv2/change_use.comp", source, to, *needs);
      if (transpose) pipeline.define("TRANSPOSE");
      change.add({}, pipeline, [from = source.shape, to, transpose](Random& random) {
        return change_dispatch(from, to, transpose, random);
      });
    }
  }
}

}  // namespace

void add_reductions(const Capabilities& device, Cases& cases, Dialect dialect) {
  add_reductions_of(device, cases, dialect, [&](const SizedType& source) {
    return is_float(source.shape.component) || dialect == Dialect::maintenance1;
  });
}

void add_integer_reductions(const Capabilities& device, Cases& cases, Dialect dialect) {
  add_reductions_of(device, cases, dialect, [](const SizedType& source) {
    return is_integer(source.shape.component) && source.granules <= most_granules_for_other_types;
  });
  cases.lacks("an integer entry");
}

void add_converting_transposes(const Capabilities& device, Cases& cases, Dialect dialect) {
  const TypeSupport support(device, true);
  for (const SizedType& source : types_for(device, cases, dialect)) {
    const MatrixType& from = source.shape;
    if (from.use != Use::accumulator || !is_float(from.component) || source.granules > most_granules_for_other_types)
      continue;
    for (const Component component : all_components) {
      const MatrixType to{component, Use::b, from.columns, from.rows, from.scope, from.invocations};
      const std::optional<FeatureSet> needs = support.needs(to);
      if (!needs || !is_float(component) || component == from.component) continue;
      source.within(cases).add(
          {{"to", fmt::format("to_{}", name_of(component))}},
          function_pipeline(device, dialect, "nv2/change_use.comp", source, to, *needs).define("TRANSPOSE"),
          [=](Random& random) { return change_dispatch(from, to, true, random); });
    }
  }
  cases.lacks("a float accumulator, and a B matrix of another float type with its sides exchanged");
}

void add_sign_conversions(const Capabilities& device, Cases& cases, Dialect dialect) {
  constexpr uint32_t convert_use = 5293;
  const TypeSupport support(device, false);
  for (const SizedType& source : types_for(device, cases, dialect)) {
    const MatrixType& from = source.shape;
    for (const Use use : {Use::a, Use::b, Use::accumulator}) {
      if ((use == Use::accumulator) == (from.use == Use::accumulator)) continue;
      for (const Component component : all_components) {
        const MatrixType to{component, use, from.rows, from.columns, from.scope, from.invocations};
        // Signedness plays no part in whether a type is advertised.
        MatrixType twin = to;
        if (converts_in_one_step(from.component, component)) continue;
        twin.component = integer_component(bytes_of(component), !is_signed_integer(component));
        if (!support.needs(to) && !support.needs(twin)) continue;
        const uint32_t opcode = from.bytes() == to.bytes() ? convert_use : conversion_opcode(from.component, component);
        source.within(cases).add(
            {{"to", fmt::format("to_{}_{}", name_of(component), name_of(use))}},
            function_pipeline(device, dialect, "nv2/change_use.comp", source, to, {}).define("OPCODE", opcode),
            [=](Random& random) { return change_dispatch(from, to, false, random); });
      }
    }
  }
  cases.lacks("an integer accumulator with the shape of an integer A or B matrix");
}

void add_per_element_operations(const Capabilities& device, Cases& cases, Dialect dialect) {
  for (const SizedType& source : types_for(device, cases, dialect)) {
    const MatrixType& type = source.shape;
    // A driver may inline the function once for each component, so this costs as a multiply does.
    if (!has_arithmetic(type.component) || source.granules > affordable_multiplies(device)) continue;
    const Cases of_type = source.within(cases).weighing(2.5);
    const std::vector all(per_element_forms.begin(), per_element_forms.end());
    for (const PerElementForm& form : source.features.empty() ? all : one_of(of_type, source.params, "form", all)) {
      Pipeline pipeline = function_pipeline(device, dialect, "nv2/per_element.comp", source, type, {});
      pipeline.define("FUNCTION_AND_ARGUMENTS", std::string(form.call));
      of_type.add({{"form", form.name}}, pipeline,
                  [=](Random& random) { return per_element_dispatch(type, form, random); });
    }
  }
}

void add_use_conversions(const Capabilities& device, Cases& cases, Dialect dialect) {
  add_changes(device, cases, dialect, false);
}

void add_transposes(const Capabilities& device, Cases& cases, Dialect dialect) {
  add_changes(device, cases, dialect, true);
}

}  // namespace coopcheck
