// Instructions whose operands and results are all in registers.

#include <cmath>

#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/bounds/scalars.hpp"
#include "reference/driver/engine/bounds/tracker.hpp"

namespace coopcheck::driver {
namespace {

Packings& packings_of(const Subgroup& s) { return s.machine->tracker->packings; }

// The first doubt among some slots of a lane, as an open one.
Doubt opened_by(const Subgroup& s, Slot first, uint32_t count, uint32_t lane) {
  for (Slot slot = first; slot < first + count; ++slot) {
    if (s.doubt(slot, lane).inexact) return Doubt::opened(cause_of(s.doubt(slot, lane)));
  }
  return {};
}

// Which lanes take part is open while any of them follows two ways.
void require_one_way(const Subgroup& s) {
  if (s.forked != 0) throw LostTrack{cause_of_fork(s)};
}

// The lanes' values, combined in any order. Each step of a sum may round at the size of all its terms.
class Combination {
 public:
  Combination(const Instruction& i, Packings& packings)
      : i_(&i), packings_(&packings), precision_(i.arithmetic.to, {.is_relaxed = i.latitude.is_relaxed}) {}

  void add(const Scalar& x) {
    const bool is_first = count_++ == 0;
    open_ = std::max(open_, is_float(x.type) ? x.doubt.open : packings_->unpacked(x).open);
    is_inexact_ = is_inexact_ || x.doubt.inexact;
    if (open_ != Open::no) return;
    if (is_integer(x.type)) {
      const Doubt doubt = packings_->unpacked(x);
      integer_ = {integer_.low + doubt.low, integer_.high + doubt.high};
      return;
    }
    const Real next = real_of(x.type, x.cell, x.doubt, precision_);
    if (!next.is_bounded()) open_ = Open::unbounded;
    if (std::isfinite(next.size())) terms_ += next.size();
    if (is_first) {
      real_ = next;
    } else if (i_->op == Op::OpGroupNonUniformFAdd) {
      real_ = real_.with(real_.low + next.low, real_.high + next.high);
    } else {
      real_ = real_rule(i_->op)(real_, next, next);
    }
  }

  [[nodiscard]] Doubt doubt(Cell result) const {
    const Component type = i_->arithmetic.to;
    if (open_ != Open::no || count_ == 0) return open_ == Open::no ? Doubt{} : Doubt::opened(open_);
    if (is_integer(type)) {
      if (i_->op == Op::OpGroupNonUniformIAdd) return integer_doubt(integer_.low, integer_.high, bits_of(type));
      return is_inexact_ ? Doubt::opened(Open::branch) : Doubt{};
    }
    double size = i_->op == Op::OpGroupNonUniformFMul ? 2 * real_.size() : terms_;
    if (i_->op != Op::OpGroupNonUniformFAdd && i_->op != Op::OpGroupNonUniformFMul) size = 0;
    if (size > precision_.largest) return Doubt::opened(Open::unbounded);
    const double room = size == 0 ? 0 : (count_ - 1) * precision_.ulp(size);
    return doubt_of(type, result, rounded(real_.with(real_.low - room, real_.high + room)));
  }

 private:
  const Instruction* i_;
  Packings* packings_;
  Precision precision_;
  Real real_{0, 0, &precision_};
  Span integer_{};
  double terms_ = 0;
  uint32_t count_ = 0;
  Open open_ = Open::no;
  bool is_inexact_ = false;
};

void bound_cluster(const Subgroup& s, const Instruction& i, uint32_t component, uint32_t first) {
  using spv::GroupOperation;
  const auto operation = static_cast<GroupOperation>(i.list[0]);
  Combination so_far(i, packings_of(s));
  const auto each = [&](const auto& visit) {
    for (uint32_t lane = first; lane < first + i.literal; ++lane) {
      if (has_lane(s.active, lane)) visit(lane);
    }
  };
  const Slot result = i.result + component;
  const auto settle = [&](uint32_t lane) { s.set_doubt(result, lane, so_far.doubt(s.at(result)[lane])); };
  each([&](uint32_t lane) {
    if (operation == GroupOperation::ExclusiveScan) settle(lane);
    so_far.add(scalar_in(s, i.a + component, lane, i.arithmetic.from));
    if (operation == GroupOperation::InclusiveScan) settle(lane);
  });
  if (operation != GroupOperation::ExclusiveScan && operation != GroupOperation::InclusiveScan) each(settle);
}

}  // namespace

void bound_lanewise(Subgroup& s, const Instruction& i) {
  const Arithmetic& how = i.arithmetic;
  const bool has_floats = is_float(how.from) || is_float(how.to);
  std::optional<ScalarRule> rule;
  for (uint32_t k = 0; k < i.count; ++k) {
    const std::array slots{i.a + k * i.steps[0], i.b + k * i.steps[1], i.c + k * i.steps[2]};
    if (!has_floats && (s.doubtful_in(slots[0]) | s.doubtful_in(slots[1]) | s.doubtful_in(slots[2])) == 0) {
      s.doubtful[i.result + k] &= ~s.active;
      continue;
    }
    if (!rule) rule.emplace(i, packings_of(s));
    s.each_slowly([&](uint32_t lane) {
      const auto operand = [&](size_t which) { return scalar_in(s, slots[which], lane, how.from); };
      s.set_doubt(i.result + k, lane, (*rule)(operand(0), operand(1), operand(2), s.at(i.result + k)[lane]));
    });
  }
}

void bound_relaxed(Subgroup& s, const Instruction& i) {
  if (i.type->bits != 32) return;
  const Component type = i.type->component;
  const Precision precision(Component::f32, {.is_relaxed = true});
  for (Slot slot = i.result; slot < i.result + i.count; ++slot) {
    s.each_slowly([&](uint32_t lane) {
      const Scalar x = scalar_in(s, slot, lane, type);
      if (x.doubt.open != Open::no) return;
      if (is_float(type))
        return s.set_doubt(slot, lane, doubt_of(type, x.cell, real_of(type, x.cell, x.doubt, precision)));
      // It may have only 16 bits.
      const Cell kept =
          is_signed_integer(type) ? static_cast<uint32_t>(sign_extended(x.cell, 16)) : x.cell & low_bits(16);
      if (kept != x.cell) s.set_doubt(slot, lane, Doubt::opened(Open::unbounded));
    });
  }
}

void bound_select(Subgroup& s, const Instruction& i) {
  const bool has_one_type =
      i.type->kind == Kind::scalar || i.type->kind == Kind::vector || i.type->kind == Kind::matrix;
  for (uint32_t k = 0; k < i.count; ++k) {
    const Slot chooser = i.a + k * i.steps[0];
    if ((s.doubtful_in(chooser) | s.doubtful_in(i.b + k) | s.doubtful_in(i.c + k) | s.doubtful_in(i.result + k)) == 0)
      continue;
    s.each_slowly([&](uint32_t lane) {
      const bool is_first = s.at(chooser)[lane] != 0;
      const Scalar chosen = scalar_in(s, (is_first ? i.b : i.c) + k, lane, i.type->component);
      const Slot other = (is_first ? i.c : i.b) + k;
      const Doubt& condition = s.doubt(chooser, lane);
      if (!condition.inexact) return s.set_doubt(i.result + k, lane, chosen.doubt);
      const bool is_union = has_one_type && !s.is_undefined(other, lane) && cause_of(condition) == Open::branch;
      s.set_doubt(i.result + k, lane,
                  is_union ? either(packings_of(s), chosen, scalar_in(s, other, lane, chosen.type))
                           : Doubt::opened(cause_of(condition)));
    });
  }
}

void bound_repack(Subgroup& s, const Instruction& i) {
  const Arithmetic& how = i.arithmetic;
  const uint32_t parts = std::max(1, how.to_bits / how.from_bits);
  Packings& packings = packings_of(s);
  for (uint32_t k = 0; k < i.count; ++k) {
    const Slot first = i.a + k * how.to_bits / how.from_bits;
    Mask lanes = is_float(how.from) ? s.active : 0;
    for (uint32_t part = 0; part < parts; ++part) lanes |= s.doubtful_in(first + part);
    s.doubtful[i.result + k] &= ~s.active;
    if (lanes == 0) continue;
    s.each_slowly([&](uint32_t lane) {
      Fields fields;
      for (uint32_t part = 0; part < parts; ++part) {
        const Scalar x = scalar_in(s, first + part, lane, how.from);
        for (const Field& field : cut(packings.fields_of(x), x.cell, k * how.to_bits % how.from_bits,
                                      std::min(how.from_bits, how.to_bits), part * how.from_bits))
          fields.push_back(field);
      }
      s.set_doubt(i.result + k, lane, packings.doubt_of(how.to, s.at(i.result + k)[lane], std::move(fields)));
    });
  }
}

void bound_integer_dot(Subgroup& s, const Instruction& i) {
  const Packings& packings = packings_of(s);
  const bool a_is_signed = i.op != Op::OpUDot && i.op != Op::OpUDotAccSat;
  const bool b_is_signed = i.op == Op::OpSDot || i.op == Op::OpSDotAccSat;
  Mask lanes = s.doubtful_in(i.c);
  for (uint32_t k = 0; k < i.count; ++k) lanes |= s.doubtful_in(i.a + k) | s.doubtful_in(i.b + k);
  s.doubtful[i.result] &= ~s.active;
  if (lanes == 0) return;
  s.each_slowly([&](uint32_t lane) {
    const Doubt added = packings.unpacked(scalar_in(s, i.c, lane, i.arithmetic.to));
    double room = added.open == Open::no ? std::max(-added.low, added.high) : HUGE_VAL;
    for (uint32_t k = 0; k < i.count; ++k) {
      const auto a = packings.span_of(scalar_in(s, i.a + k, lane, i.arithmetic.from), a_is_signed);
      const auto b = packings.span_of(scalar_in(s, i.b + k, lane, i.arithmetic.from), b_is_signed);
      room += a && b ? (a->high - a->low) * std::max(-b->low, b->high) + (b->high - b->low) * std::max(-a->low, a->high)
                     : HUGE_VAL;
    }
    s.set_doubt(i.result, lane, integer_doubt(-room, room, i.arithmetic.to_bits));
  });
}

void bound_combine(Subgroup& s, const Instruction& i) {
  require_one_way(s);
  for (uint32_t k = 0; k < i.count; ++k) {
    for (uint32_t first = 0; first < s.size; first += static_cast<uint32_t>(i.literal)) bound_cluster(s, i, k, first);
  }
}

void bound_shuffle(Subgroup& s, const Instruction& i) {
  require_one_way(s);
  s.require_exact(i.b);
}

void bound_vote(Subgroup& s, const Instruction& i) {
  bound_shuffle(s, i);
  Doubt doubt;
  s.each_slowly([&](uint32_t lane) { doubt = doubt.inexact ? doubt : opened_by(s, i.a, i.count, lane); });
  for (uint32_t k = 0; k < i.type->slots; ++k)
    s.each_slowly([&](uint32_t lane) { s.set_doubt(i.result + k, lane, doubt); });
}

}  // namespace coopcheck::driver
