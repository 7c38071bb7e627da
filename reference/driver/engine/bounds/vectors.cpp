// Functions of whole vectors inherit their bounds from the formulas that Vulkan gives for them.

#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/bounds/real.hpp"

namespace coopcheck::driver {
namespace {

using Vector = std::vector<Real>;

Real dot(const Vector& a, const Vector& b) {
  Real sum = a[0].with(0);
  for (size_t k = 0; k < a.size(); ++k) sum = sum + (&a == &b ? square(a[k]) : a[k] * b[k]);
  return sum;
}

// Matrices are stored by column.
Real product_at(const Vector& a, const Vector& b, size_t inner, size_t at) {
  const size_t rows = a.size() / inner;
  Real sum = a[0].with(0);
  for (size_t k = 0; k < inner; ++k) sum = sum + a[k * rows + at % rows] * b[at / rows * inner + k];
  return sum;
}

Real by_sign(Real x, Real if_negative, Real otherwise) {
  if (x.high < 0 || x.low >= 0) return x.high < 0 ? if_negative : otherwise;
  return x.is_bounded() ? hull(if_negative, otherwise) : x;
}

Real component_of(Glsl name, Vector a, const Vector& b, const Vector& c, size_t k) {
  const Real one = a[0].with(1);
  switch (name) {
    case Glsl::distance:
      for (size_t at = 0; at < a.size(); ++at) a[at] = a[at] - b[at];
      [[fallthrough]];
    case Glsl::length: return root(dot(a, a));
    case Glsl::normalize: return a[k] * inverse_root(dot(a, a));
    case Glsl::cross: return a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
    case Glsl::face_forward: return by_sign(dot(c, b), a[k], -a[k]);
    case Glsl::reflect: return a[k] - one.with(2) * dot(b, a) * b[k];
    case Glsl::refract: {
      const Real cosine = dot(b, a);
      const Real rest = one - square(c[0]) * (one - square(cosine));
      const Real positive = rest.with(std::max(rest.low, 0.0), rest.high);
      return by_sign(rest, one.with(0), c[0] * a[k] - (c[0] * cosine + root(positive)) * b[k]);
    }
    // Vulkan sets no bound for a determinant or an inverse.
    default: return one.with(NAN);
  }
}

}  // namespace

void bound_vectors(Subgroup& s, const Instruction& i) {
  const Precision precision(i.arithmetic.to, {.is_relaxed = i.latitude.is_relaxed});
  const std::array slots{i.a, i.b, i.c};
  std::array<Vector, 3> operands;
  s.each_slowly([&](uint32_t lane) {
    Open open = Open::no;
    for (size_t which = 0; which < slots.size() && i.operand_types[which] != nullptr; ++which) {
      const Type& type = *i.operand_types[which];
      operands[which].clear();
      for (Slot slot = slots[which]; slot < slots[which] + type.slots; ++slot) {
        open = std::max(open, s.doubt(slot, lane).open);
        operands[which].push_back(real_of(type.component, s.at(slot)[lane], s.doubt(slot, lane), precision));
      }
    }
    const auto& [a, b, c] = operands;
    for (uint32_t k = 0; k < i.count; ++k) {
      const Real real = i.op == Op::OpExtInst ? component_of(static_cast<Glsl>(i.function), a, b, c, k)
                                              : product_at(a, b, i.literal, k);
      s.set_doubt(i.result + k, lane,
                  open != Open::no ? Doubt::opened(open) : doubt_of(i.arithmetic.to, s.at(i.result + k)[lane], real));
    }
  });
}

}  // namespace coopcheck::driver
