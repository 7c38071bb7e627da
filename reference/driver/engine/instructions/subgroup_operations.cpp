// The OpGroupNonUniform instructions. In all of them, a is the value.
#include "reference/driver/engine/instructions/lanewise.hpp"

namespace coopcheck::driver {
namespace {

using spv::GroupOperation;

uint32_t count_lanes(Mask lanes) {
  return std::popcount(static_cast<uint64_t>(lanes)) + std::popcount(static_cast<uint64_t>(lanes >> 64U));
}

Mask lanes_where(const Subgroup& s, Slot condition) {
  Mask lanes = 0;
  s.each_slowly([&](uint32_t lane) { lanes |= s.at(condition)[lane] != 0 ? lane_bit(lane) : 0; });
  return lanes;
}

bool all_equal(const Subgroup& s, const Instruction& i) {
  bool equal = true;
  const Scalars x{.how = i.arithmetic};
  for (uint32_t k = 0; k < i.count; ++k) {
    const Cell* values = s.at(i.a + k);
    const Cell first = values[s.first_lane()];
    s.each_slowly([&](uint32_t lane) {
      equal = equal && (is_float(x.how.from) ? x.real(values[lane]) == x.real(first) : values[lane] == first);
    });
  }
  return equal;
}

// One answer for all lanes, in 32-bit parts.
void run_vote(Subgroup& s, const Instruction& i) {
  const Mask yes = lanes_where(s, i.a);
  Mask answer = yes;
  if (i.op == Op::OpGroupNonUniformAll) answer = static_cast<Mask>(yes == s.active);
  if (i.op == Op::OpGroupNonUniformAny) answer = static_cast<Mask>(yes != 0);
  if (i.op == Op::OpGroupNonUniformAllEqual) answer = static_cast<Mask>(all_equal(s, i));
  for (uint32_t k = 0; k < i.type->slots; ++k) {
    s.fill(i.result + k, static_cast<uint32_t>(answer >> (32 * k)));
    if (s.undefined_in(i.a, i.count) != 0) s.mark(i.result + k, all_lanes);
  }
}

std::optional<Cell> ballot_answer(const Subgroup& s, const Instruction& i, uint32_t lane) {
  Mask ballot = 0;
  for (uint32_t k = 0; k < i.count; ++k) ballot |= Mask{s.at(i.a + k)[lane]} << (32 * k);
  ballot &= first_lanes(s.size);
  switch (i.op) {
    case Op::OpGroupNonUniformElect: return lane == s.first_lane();
    case Op::OpGroupNonUniformInverseBallot: return has_lane(ballot, lane);
    case Op::OpGroupNonUniformBallotBitExtract:
      if (s.at(i.b)[lane] >= s.size) return std::nullopt;
      return has_lane(ballot, static_cast<uint32_t>(s.at(i.b)[lane]));
    case Op::OpGroupNonUniformBallotBitCount: {
      const auto operation = static_cast<GroupOperation>(i.literal);
      if (operation == GroupOperation::Reduce) return count_lanes(ballot);
      return count_lanes(ballot & first_lanes(operation == GroupOperation::InclusiveScan ? lane + 1 : lane));
    }
    default:
      if (ballot == 0) return std::nullopt;
      if (i.op == Op::OpGroupNonUniformBallotFindLSB) return count_lanes((ballot ^ (ballot - 1)) >> 1U);
      uint32_t highest = 0;
      while ((ballot >>= 1U) != 0) ++highest;
      return highest;
  }
}

void run_ballot_question(Subgroup& s, const Instruction& i) {
  const Mask undefined = s.undefined_in(i.a, i.count) | s.undefined[i.b];
  s.each_slowly([&](uint32_t lane) {
    const std::optional<Cell> answer = ballot_answer(s, i, lane);
    s.set(i.result, lane, answer.value_or(0), !answer || has_lane(undefined, lane));
  });
}

// b is the operand that says where to read, and `literal` the size of a cluster.
Cell source_lane(const Subgroup& s, const Instruction& i, uint32_t lane) {
  const Cell operand = s.at(i.b)[lane];
  switch (i.op) {
    case Op::OpGroupNonUniformBroadcastFirst: return s.first_lane();
    case Op::OpGroupNonUniformShuffleXor: return lane ^ operand;
    case Op::OpGroupNonUniformShuffleUp: return lane - operand;
    case Op::OpGroupNonUniformShuffleDown: return lane + operand;
    case Op::OpGroupNonUniformQuadBroadcast: return operand < 4 ? (lane & ~3U) + operand : most_lanes;
    case Op::OpGroupNonUniformQuadSwap: return lane ^ (operand + 1);
    case Op::OpGroupNonUniformRotateKHR: return lane / i.literal * i.literal + (lane + operand) % i.literal;
    default: return operand;
  }
}

void run_shuffle(Subgroup& s, const Instruction& i) {
  if (i.op == Op::OpGroupNonUniformBroadcast && !s.is_uniform(i.b)) {
    violate(rule::non_uniform, "the invocation to broadcast from differs within the subgroup");
  }
  s.each_slowly([&](uint32_t lane) {
    const Cell wanted = source_lane(s, i, lane);
    const auto from = static_cast<uint32_t>(wanted % s.size);
    const bool missing = wanted != from || !has_lane(s.active, from) || s.is_undefined(i.b, lane);
    for (uint32_t k = 0; k < i.count; ++k) {
      s.set(i.result + k, lane, s.at(i.a + k)[from], missing || s.is_undefined(i.a + k, from), s.doubt(i.a + k, from));
    }
  });
}

Cell identity_of(Op op, Scalars x) {
  const uint32_t bits = x.how.from_bits;
  switch (op) {
    case Op::OpGroupNonUniformIMul:
    case Op::OpGroupNonUniformLogicalAnd: return 1;
    case Op::OpGroupNonUniformFMul: return x.encode(1);
    case Op::OpGroupNonUniformSMin: return low_bits(bits - 1);
    case Op::OpGroupNonUniformSMax: return Cell{1} << (bits - 1);
    case Op::OpGroupNonUniformUMin:
    case Op::OpGroupNonUniformBitwiseAnd: return low_bits(bits);
    case Op::OpGroupNonUniformFMin: return x.encode(std::numeric_limits<double>::infinity());
    case Op::OpGroupNonUniformFMax: return x.encode(-std::numeric_limits<double>::infinity());
    default: return 0;
  }
}

Cell combined(Op op, Scalars x) {
  switch (op) {
    case Op::OpGroupNonUniformIAdd: return x.a + x.b;
    case Op::OpGroupNonUniformIMul: return x.a * x.b;
    case Op::OpGroupNonUniformFAdd: return x.encode(x.real(x.a) + x.real(x.b));
    case Op::OpGroupNonUniformFMul: return x.encode(x.real(x.a) * x.real(x.b));
    case Op::OpGroupNonUniformSMin: return std::min(x.signed_a(), x.signed_b());
    case Op::OpGroupNonUniformSMax: return std::max(x.signed_a(), x.signed_b());
    case Op::OpGroupNonUniformUMin: return std::min(x.a, x.b);
    case Op::OpGroupNonUniformUMax: return std::max(x.a, x.b);
    case Op::OpGroupNonUniformFMin: return x.encode(std::fmin(x.real(x.a), x.real(x.b)));
    case Op::OpGroupNonUniformFMax: return x.encode(std::fmax(x.real(x.a), x.real(x.b)));
    case Op::OpGroupNonUniformBitwiseAnd:
    case Op::OpGroupNonUniformLogicalAnd: return x.a & x.b;
    case Op::OpGroupNonUniformBitwiseOr:
    case Op::OpGroupNonUniformLogicalOr: return x.a | x.b;
    default: return x.a ^ x.b;
  }
}

void combine_cluster(const Subgroup& s, const Instruction& i, uint32_t component, uint32_t first) {
  const auto operation = static_cast<GroupOperation>(i.list[0]);
  const auto end = static_cast<uint32_t>(first + i.literal);
  const Slot value = i.a + component;
  Scalars x{.how = i.arithmetic};
  x.a = identity_of(i.op, x);
  bool undefined = false;
  for (uint32_t lane = first; lane < end; ++lane) {
    if (!has_lane(s.active, lane)) continue;
    if (operation == GroupOperation::ExclusiveScan) s.set(i.result + component, lane, x.a, undefined);
    x.b = s.at(value)[lane];
    x.a = combined(i.op, x) & low_bits(x.how.to_bits);
    undefined = undefined || s.is_undefined(value, lane);
    if (operation == GroupOperation::InclusiveScan) s.set(i.result + component, lane, x.a, undefined);
  }
  if (operation == GroupOperation::ExclusiveScan || operation == GroupOperation::InclusiveScan) return;
  for (uint32_t lane = first; lane < end; ++lane) {
    if (has_lane(s.active, lane)) s.set(i.result + component, lane, x.a, undefined);
  }
}

// list[0] is the group operation, and `literal` the size of a cluster.
void run_combine(Subgroup& s, const Instruction& i) {
  if (i.literal > s.size) violate(rule::undefined_arithmetic, "a cluster of {} exceeds the subgroup", i.literal);
  for (uint32_t k = 0; k < i.count; ++k) {
    for (uint32_t first = 0; first < s.size; first += static_cast<uint32_t>(i.literal)) combine_cluster(s, i, k, first);
  }
}

Handler handler_of(Op op) {
  if (op >= Op::OpGroupNonUniformIAdd && op <= Op::OpGroupNonUniformLogicalXor) return run_combine;
  switch (op) {
    case Op::OpGroupNonUniformAll:
    case Op::OpGroupNonUniformAny:
    case Op::OpGroupNonUniformAllEqual:
    case Op::OpGroupNonUniformBallot: return run_vote;
    case Op::OpGroupNonUniformElect:
    case Op::OpGroupNonUniformInverseBallot:
    case Op::OpGroupNonUniformBallotBitExtract:
    case Op::OpGroupNonUniformBallotBitCount:
    case Op::OpGroupNonUniformBallotFindLSB:
    case Op::OpGroupNonUniformBallotFindMSB: return run_ballot_question;
    case Op::OpGroupNonUniformBroadcast:
    case Op::OpGroupNonUniformBroadcastFirst:
    case Op::OpGroupNonUniformShuffle:
    case Op::OpGroupNonUniformShuffleXor:
    case Op::OpGroupNonUniformShuffleUp:
    case Op::OpGroupNonUniformShuffleDown:
    case Op::OpGroupNonUniformQuadBroadcast:
    case Op::OpGroupNonUniformQuadSwap:
    case Op::OpGroupNonUniformRotateKHR: return run_shuffle;
    default: return nullptr;
  }
}

}  // namespace

bool decode_subgroup(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  const Handler handler = handler_of(source.op);
  if (handler == nullptr) return false;
  d.note_tangled();
  Instruction instruction{
      .run = handler, .result = d.define(), .literal = d.program.geometry.subgroup_size, .type = &d.result_type()};
  const bool counts_bits = source.op == Op::OpGroupNonUniformBallotBitCount;
  const size_t value_at = handler == run_combine || counts_bits ? 2 : 1;
  if (source.op != Op::OpGroupNonUniformElect) {
    const Type& type = d.type_of(source[value_at]);
    if (type.bits != 32 && type.component != Component::f64) {
      d.require_feature(Feature::subgroup_extended_types, "VUID-RuntimeSpirv-None-06275", "this type");
    }
    instruction.a = d.slot(source[value_at]);
    instruction.count = type.slots;
    instruction.arithmetic = d.arithmetic(type, type);
  }
  if (value_at == 1 && source.size() > 2) instruction.b = d.slot(source[2]);
  if (source.size() > 3) instruction.literal = std::bit_ceil(Cell{d.constant32(source[3])});
  if (counts_bits) instruction.literal = source[1];
  if (handler == run_combine) instruction.list = {source[1]};
  instruction.bound = handler == run_combine ? bound_combine : (handler == run_shuffle ? bound_shuffle : bound_vote);
  d.emit(std::move(instruction));
  return true;
}

}  // namespace coopcheck::driver
