#include "cases/support/family.hpp"
#include "reference/precision.hpp"

namespace coopcheck::khr_component_write {
namespace {

struct WriteForm {
  const char* name;
  const char* glsl;
};

constexpr std::array forms{
    WriteForm{"unrolled", "[[unroll]] for (int i = 0; i < m.length(); ++i) m[i] = changed(m[i]);"},
    WriteForm{"loop", "[[dont_unroll]] for (int i = count - 1; i >= 0; --i) m[i] = changed(m[i]);"},
    // Matrices of one type share their mapping.
    WriteForm{"copy", R"(
        M_MATRIX original = m;
        m = M_MATRIX(source[0]);
        for (int i = 0; i < count; ++i) m[i] = changed(original[i]);)"},
    // The index differs between invocations.
    WriteForm{"rotated", R"(
        for (int i = 0; i < count; ++i) {
          const int index = (i + int(gl_LocalInvocationIndex)) % count;
          m[index] = changed(m[index]);
        })"},
    // A single component is the one thing that may be touched in divergent control flow.
    WriteForm{"divergent", R"(
        for (uint turn = 0; turn < 3; ++turn) {
          if (gl_LocalInvocationIndex % 3 == turn) {
            for (int i = 0; i < count; ++i) m[i] = changed(m[i]);
          }
        })"},
};

Dispatch doubled_dispatch(const MatrixType& type, Random& random) {
  const Component component = type.component;
  // Exact in f32 and in the type, before and after doubling.
  const Matrix values =
      is_float(component)
          ? encode(component,
                   decode(dense_floats(promised_precision(component), type.rows, type.columns, -5, 6, random)))
          : distinct_values(type, random);
  const Matrix changed{component, map_grid(values.bits, [=](uint64_t bits) {
                         return is_float(component) ? encode(component, -2 * decode(component, bits))
                                                    : (0 - (2 * bits)) & bit_mask(component);
                       })};
  return {.buffers = buffers(plain_input("in", type, {values}), plain_output("out", type, {exactly(changed)}))};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const MatrixType& type : matrix_types(device)) {
    for (const WriteForm& form : forms) {
      const Pipeline pipeline = matrix_pipeline(device, "khr/component_write.comp", type)
                                    .define("CHANGE_ALL", form.glsl)
                                    .define("WIDE_T", has_arithmetic(type.component) ? "M_T" : "float");
      cases.add({{"type", type}, {"form", form.name}}, pipeline,
                [=](Random& random) { return doubled_dispatch(type, random); });
    }
  }
}

const Family family{"khr.component_write",
                    {.rule = "khr.composite.divergent[form=divergent] khr.composite.component",
                     .quick = Coverage::values,
                     .operation = BasicOperation::component},
                    enumerate};

}  // namespace
}  // namespace coopcheck::khr_component_write
