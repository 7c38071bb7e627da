// How matrices are spread over invocations, and the instructions that depend on that.
#include "reference/driver/engine/instructions/matrix.hpp"

#include <numeric>

#include "reference/driver/engine/fault.hpp"

namespace coopcheck::driver {
namespace {

using spv::Capability;

// The elements in the order in which they are dealt out.
std::vector<uint32_t> dealing_order(const MatrixType& type, Spread spread) {
  std::vector<uint32_t> order(type.elements());
  std::iota(order.begin(), order.end(), 0);
  if (spread == Spread::by_columns) {
    for (uint32_t& element : order) element = element % type.rows * type.columns + element / type.rows;
  } else if (spread == Spread::scrambled) {
    // Signedness is left out, so that a bitcast keeps the map.
    uint64_t state =
        (type.rows * 1021ULL + type.columns) * 64 + static_cast<uint32_t>(type.use) * 16 + bytes_of(type.component);
    for (size_t k = order.size(); k > 1; --k) {
      state = state * 6364136223846793005ULL + 1442695040888963407ULL;
      std::swap(order[k - 1], order[(state >> 33U) % k]);
    }
  }
  return order;
}

// Moves a, which is spread like operand_types[0], into the result's map. `literal` asks to transpose.
void respread(Team team, const Instruction& i) {
  const Dense from = gather(team, *i.operand_types[0], i.a);
  if (i.literal == 0) return scatter(team, *i.type, i.result, from);
  Dense to(i.type->matrix);
  for (size_t element = 0; element < to.cells.size(); ++element) {
    const size_t mirror = element % to.columns * to.rows + element / to.columns;
    to.take(element, from, mirror);
  }
  scatter(team, *i.type, i.result, to);
}

void check_conversion(const Decoder& d, const Source& source, const MatrixType& from, const MatrixType& to,
                      bool transposes) {
  const bool same_shape = transposes ? from.rows == to.columns && from.columns == to.rows
                                     : from.rows == to.rows && from.columns == to.columns;
  const bool has_ext = d.module.declares(Capability::CooperativeMatrixConversionsEXT);
  const bool has_nv = d.module.declares(Capability::CooperativeMatrixConversionsNV);
  const bool from_accumulator = from.use == Use::accumulator && to.use != Use::accumulator;
  const bool to_accumulator = from.use != Use::accumulator && to.use == Use::accumulator;
  bool allowed =
      from.use == to.use || (from_accumulator && has_nv) || ((from_accumulator || to_accumulator) && has_ext);
  if (transposes) allowed = from_accumulator && (source.op != Op::OpCooperativeMatrixTransposeNV || to.use == Use::b);
  if (source.op == Op::OpBitcast) {
    allowed =
        from.use == to.use && is_integer(from.component) && is_integer(to.component) && from.bytes() == to.bytes();
  }
  if (!allowed || !same_shape || from.scope != to.scope) {
    violate(rule::matrix_operands, "it cannot turn {} into {}", name_of(from), name_of(to));
  }
}

// a is the index of a component.
void run_get_coordinate(Subgroup& s, const Instruction& i) {
  const size_t member = i.type->matrix.scope == Scope::workgroup ? s.index : 0;
  s.require_defined(i.a, "the index");
  s.require_exact(i.a);
  s.each_slowly([&](uint32_t lane) {
    const Cell index = s.at(i.a)[lane];
    if (index >= i.type->length) violate(rule::out_of_bounds, "component {} of {}", index, i.type->length);
    Coordinate place = coordinate_of(*i.type, member, static_cast<uint32_t>(index), lane, s.size);
    tamper(i, place);
    s.set(i.result, lane, place.row);
    s.set(i.result + 1, lane, place.column);
  });
}

// `literal` is the function. `list` holds, for each of its parameters from the third, a slot and whether that is a
// matrix.
void per_element(Team team, const Instruction& i) {
  const Program& program = team[0].machine->program;
  const Function& function = program.functions[i.literal];
  for (Subgroup& s : team) {
    for (uint32_t k = 0; k < i.type->length; ++k) {
      s.each_slowly([&](uint32_t lane) {
        Coordinate place = coordinate_of(*i.type, &s - team.data(), k, lane, s.size);
        tamper(i, place);
        s.set(function.parameters[0].slot, lane, place.row);
        s.set(function.parameters[1].slot, lane, place.column);
      });
      for (size_t at = 0; at < i.list.size(); at += 2) {
        const Parameter& parameter = function.parameters[2 + at / 2];
        s.copy(parameter.slot, i.list[at] + k * i.list[at + 1], parameter.type->slots);
      }
      if (program.style.repeat_callbacks) s.call_back(function, s.size);
      s.call_back(function, s.size);
      s.copy(i.result + k, function.result.slot, 1);
    }
  }
}

void decode_per_element(Decoder& d, const Source& source) {
  const Type& type = d.result_type();
  Instruction instruction{
      .result = d.define(), .literal = d.callback(source[1]), .type = &type, .together = per_element};
  if (d.program.functions[instruction.literal].parameters.size() != source.size() + 1) {
    violate(rule::matrix_operands, "its function has the wrong number of parameters");
  }
  for (size_t at = 0; at < source.size(); at += at == 0 ? 2 : 1) {
    const Type& operand = d.type_of(source[at]);
    const bool is_matrix = operand.kind == Kind::matrix;
    if (is_matrix && operand.matrix != type.matrix) violate(rule::matrix_operands, "its matrices differ in type");
    instruction.list.insert(instruction.list.end(), {d.slot(source[at]), static_cast<uint32_t>(is_matrix)});
  }
  d.emit_together(type, std::move(instruction));
}

enum ReduceMask : uint32_t { rows = 1, columns = 2, everything = 3, squares = 4 };

uint32_t group_of(uint32_t mask, uint32_t row, uint32_t column, uint32_t source_columns) {
  if (mask == squares) return row / 2 * (source_columns / 2) + column / 2;
  return mask == rows ? row : mask == columns ? column : 0;
}

Reduction plan_reduction(uint32_t mask, const Dense& source) {
  const auto count = static_cast<uint32_t>(source.cells.size());
  const uint32_t groups = group_of(mask, source.rows - 1, source.columns - 1, source.columns) + 1;
  Reduction plan{groups, count / groups, std::vector<uint32_t>(count)};
  std::vector<uint32_t> filled(groups);
  for (uint32_t element = 0; element < count; ++element) {
    const uint32_t group = group_of(mask, element / source.columns, element % source.columns, source.columns);
    plan.members[group * plan.size + filled[group]++] = element;
  }
  return plan;
}

// Combines the second element of each pair into the first, as many at once as there are lanes.
void combine_pairs(Subgroup& s, const Function& function, Dense& values,
                   std::span<const std::array<uint32_t, 2>> pairs) {
  for (size_t first = 0; first < pairs.size(); first += s.size) {
    const auto lanes = static_cast<uint32_t>(std::min<size_t>(s.size, pairs.size() - first));
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      for (const size_t side : {0U, 1U})
        values.give(pairs[first + lane][side], s, function.parameters[side].slot, lane);
    }
    s.call_back(function, lanes);
    for (uint32_t lane = 0; lane < lanes; ++lane) values.take(pairs[first + lane][0], s, function.result.slot, lane);
  }
}

// `literal` is the function, and `count` the mask.
void reduce(Team team, const Instruction& i) {
  const Program& program = team[0].machine->program;
  Dense values = gather(team, *i.operand_types[0], i.a);
  Reduction plan = plan_reduction(i.count, values);
  tamper(i, plan);
  std::vector<std::array<uint32_t, 2>> pairs;
  for (uint32_t left = plan.size; left > 1;) {
    const uint32_t taken = program.style.reduce_backwards ? 1 : left / 2;
    left -= taken;
    pairs.clear();
    for (uint32_t group = 0; group < plan.groups; ++group) {
      const uint32_t* members = &plan.members[size_t{group} * plan.size];
      for (uint32_t k = 0; k < taken; ++k) pairs.push_back({members[left - taken + k], members[left + k]});
    }
    combine_pairs(team[0], program.functions[i.literal], values, pairs);
  }
  Dense result(i.type->matrix);
  for (uint32_t element = 0; element < result.cells.size(); ++element) {
    const uint32_t group =
        i.count == squares ? element : group_of(i.count, element / result.columns, element % result.columns, 0);
    const uint32_t holder = plan.members[size_t{group} * plan.size];
    result.take(element, values, holder);
  }
  scatter(team, *i.type, i.result, result);
}

void decode_reduce(Decoder& d, const Source& source) {
  const MatrixType& from = d.type_of(source[0]).matrix;
  const MatrixType& to = d.result_type().matrix;
  const uint32_t mask = source[1];
  const bool shape_fits = (mask == rows && to.rows == from.rows) || (mask == columns && to.columns == from.columns) ||
                          mask == everything ||
                          (mask == squares && 2 * to.rows == from.rows && 2 * to.columns == from.columns);
  if (!shape_fits || from.use != Use::accumulator || to.use != Use::accumulator || from.scope != to.scope ||
      from.component != to.component) {
    violate(rule::matrix_operands, "mask {} cannot reduce {} to {}", mask, name_of(from), name_of(to));
  }
  const uint32_t function = d.callback(source[2]);
  if (d.program.functions[function].parameters.size() != 2)
    violate(rule::matrix_operands, "its function needs two parameters");
  d.emit_together(d.result_type(), {.result = d.define(),
                                    .a = d.slot(source[0]),
                                    .count = mask,
                                    .literal = function,
                                    .type = &d.result_type(),
                                    .operand_types = {&d.type_of(source[0])},
                                    .together = reduce});
}

}  // namespace

std::vector<uint32_t> spread_elements(const MatrixType& type, uint32_t subgroups, uint32_t lanes, Spread spread) {
  const std::vector<uint32_t> order = dealing_order(type, spread);
  const uint32_t count = type.elements();
  const uint32_t invocations = subgroups * lanes;
  const uint32_t holders = spread == Spread::replicated ? std::max(1U, invocations / 2) : invocations;
  const uint32_t filled = (count + holders - 1) / holders;
  const uint32_t length = filled + (spread == Spread::padded ? 1 : 0);
  std::vector<uint32_t> elements;
  elements.reserve(size_t{length} * invocations);
  for (uint32_t subgroup = 0; subgroup < subgroups; ++subgroup) {
    for (uint32_t component = 0; component < length; ++component) {
      for (uint32_t lane = 0; lane < lanes; ++lane) {
        const uint32_t holder = (subgroup * lanes + lane) % holders;
        const uint32_t turn = spread == Spread::in_runs ? holder * filled + component : component * holders + holder;
        elements.push_back(turn < count ? order[turn] : order[turn % count] | padding_bit);
      }
    }
  }
  return elements;
}

Dense gather(Team team, const Type& type, Slot slot) {
  Dense matrix(type.matrix);
  const uint32_t* element = type.elements.data();
  for (const Subgroup& s : team) {
    for (uint32_t k = 0; k < type.length; ++k, element += s.size) {
      const Cell* cells = s.at(slot + k);
      const Mask undefined = s.undefined[slot + k] & s.present;
      for (uint32_t lane = 0; lane < s.size; ++lane) {
        if (element[lane] < padding_bit) matrix.cells[element[lane]] = cells[lane];
      }
      for (uint32_t lane = 0; undefined != 0 && lane < s.size; ++lane) {
        if (element[lane] < padding_bit && has_lane(undefined, lane)) matrix.set(element[lane], 0, true);
      }
      for (uint32_t lane = 0; s.doubts != nullptr && s.doubtful[slot + k] != 0 && lane < s.size; ++lane) {
        if (element[lane] < padding_bit) matrix.set_doubt(element[lane], s.doubt(slot + k, lane));
      }
    }
  }
  return matrix;
}

void scatter(Team team, const Type& type, Slot slot, const Dense& matrix) {
  const uint32_t* element = type.elements.data();
  for (const Subgroup& s : team) {
    for (uint32_t k = 0; k < type.length; ++k, element += s.size) {
      Cell* cells = s.at(slot + k);
      for (uint32_t lane = 0; lane < s.size; ++lane) cells[lane] = matrix.cells[element[lane] & ~padding_bit];
      Mask undefined = 0;
      for (uint32_t lane = 0; !matrix.undefined.empty() && lane < s.size; ++lane) {
        if (matrix.undefined[element[lane] & ~padding_bit]) undefined |= lane_bit(lane);
      }
      s.undefined[slot + k] = undefined;
      if (s.doubts != nullptr) s.doubtful[slot + k] = 0;
      for (uint32_t lane = 0; !matrix.doubts.empty() && lane < s.size; ++lane)
        s.set_doubt(slot + k, lane, matrix.doubts[element[lane] & ~padding_bit]);
    }
  }
}

void decode_matrix_conversion(Decoder& decoder, const Source& source, Handler handler) {
  Decoder& d = decoder;
  const Type& from = d.type_of(source[0]);
  const Type& to = d.result_type();
  const bool transposes = source.op == Op::OpCooperativeMatrixTransposeNV ||
                          d.module.decoration(source.id, spv::Decoration::CooperativeMatrixTransposeEXT).has_value();
  check_conversion(d, source, from.matrix, to.matrix, transposes);
  d.require_whole_scope(to);
  const Slot converted = d.allocate(from.slots);
  d.emit({.run = handler,
          .result = converted,
          .a = d.slot(source[0]),
          .count = from.slots,
          .steps = {1, 0, 0},
          .arithmetic = d.arithmetic(from, to),
          .bound = bound_lanewise});
  if (!transposes && from.elements == to.elements) return d.define_as(converted);
  // A constant matrix has one value throughout.
  if (d.folding) return d.emit_broadcast(d.define(), converted, to.slots);
  d.emit_together(to, {.result = d.define(),
                       .a = converted,
                       .literal = static_cast<Cell>(transposes),
                       .type = &to,
                       .operand_types = {&from},
                       .together = respread});
}

bool decode_matrix(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  switch (source.op) {
    case Op::OpCooperativeMatrixLengthNV:
    case Op::OpCooperativeMatrixLengthKHR: d.emit_fill(d.define(), d.type_of(source[0]).length, 1); break;
    case Op::OpCooperativeMatrixGetCoordinateEXT:
      d.require_whole_scope(d.type_of(source[0]));
      d.emit({.run = run_get_coordinate, .result = d.define(), .a = d.slot(source[1]), .type = &d.type_of(source[0])});
      break;
    case Op::OpCooperativeMatrixPerElementOpEXT: decode_per_element(d, source); break;
    case Op::OpCooperativeMatrixReduceEXT: decode_reduce(d, source); break;
    default: return false;
  }
  return true;
}

}  // namespace coopcheck::driver
