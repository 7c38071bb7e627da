#include "cases/generated/evaluate.hpp"

#include <algorithm>

#include "cases/generated/recipe.hpp"
#include "cases/generated/tiles.hpp"

namespace coopcheck::generator {
namespace {

using Elements = std::vector<std::optional<Value>>;

// The counters of the innermost loop, and of the one around it.
struct Turn {
  uint32_t inner = 0;
  uint32_t outer = 0;
};

// Nothing recurses, so a subgroup has each variable once.
struct Subgroup {
  uint32_t id = 0;
  Turn turn;
  std::vector<Elements> variables;
  std::optional<Action> jump;  // Set from a jump until the statement that it leaves.
  Value returned;

  [[nodiscard]] uint32_t number(const Scalar& x) const {
    const uint32_t sum = x.base + (x.per_subgroup * id) + (x.per_turn * turn.inner) + (x.per_outer_turn * turn.outer);
    return x.modulus == 0 ? sum : sum % x.modulus;
  }
};

// The subgroups that run a statement together.
using Crowd = std::vector<Subgroup*>;

template <class Test>
Crowd those(Crowd crowd, Test test) {
  std::erase_if(crowd, [&](Subgroup* each) { return !test(*each); });
  return crowd;
}

void land(const Crowd& crowd, Action jump) {
  for (Subgroup* each : crowd) {
    if (each->jump == jump) each->jump.reset();
  }
}

size_t end_of_matrix(const MatrixType& type, const Placement& place) {
  return place.offset + ((line_count(type, place.layout) - 1) * place.stride) + line_bytes(type, place.layout);
}

class Evaluator {
 public:
  Evaluator(const Program& program, const Bytes* input) : program_(&program), input_(input) {}

  Outcome run() && {
    std::vector<Subgroup> subgroups(program_->subgroups);
    Crowd all;
    for (Subgroup& each : subgroups) {
      each.id = static_cast<uint32_t>(all.size());
      each.variables.resize(program_->variables.size());
      declare(each, std::nullopt);
      declare(each, main_function);
      all.push_back(&each);
    }
    block(program_->functions[main_function].body, all);
    outcome_.finishers = static_cast<uint32_t>(those(all, [](const Subgroup& s) { return !s.jump; }).size());
    return std::move(outcome_);
  }

 private:
  [[nodiscard]] const MatrixType& matrix(uint32_t type) const { return program_->types[type].matrix; }
  [[nodiscard]] uint32_t type_at(const Place& place) const { return program_->variables[place.variable].type; }
  [[nodiscard]] bool is_plain(uint32_t variable) const {
    return program_->variables[variable].container == Container::plain;
  }
  [[nodiscard]] Value fill(uint32_t type, uint32_t number) const {
    return constant(matrix(type), number, input_ != nullptr);
  }

  void declare(Subgroup& self, std::optional<uint32_t> owner) const {
    for (size_t i = 0; i < self.variables.size(); ++i) {
      const Variable& variable = program_->variables[i];
      if (variable.owner != owner) continue;
      self.variables[i].assign(variable.length, std::nullopt);
      for (uint32_t k = 0; variable.initial && k < variable.length; ++k) {
        self.variables[i][k] = fill(variable.type, *variable.initial + k);
      }
    }
  }

  std::optional<Value>& at(Subgroup& self, const Place& place) const {
    Elements& contents = self.variables[place.variable];
    const Variable& declared = program_->variables[place.variable];
    uint32_t index = is_plain(place.variable) ? 0 : self.number(place.index);
    if (declared.container == Container::grid) {
      require(index < declared.columns, "a column is out of range");
      index += self.number(place.row) * declared.columns;
    }
    require(index < contents.size(), "an index is out of range");
    return contents[index];
  }

  Value read(Subgroup& self, const Place& place) const {
    const std::optional<Value>& value = at(self, place);
    if (!value) throw Invalid("a variable is read before it is written");
    return *value;
  }

  static Elements whole(const Subgroup& self, uint32_t variable) {
    const Elements& contents = self.variables[variable];
    require(std::ranges::all_of(contents, [](const auto& x) { return x.has_value(); }), "an aggregate has a gap");
    return contents;
  }

  Value value(Subgroup& self, const Expression& x) const {
    if (x.op == Operator::read || x.op == Operator::alias) return read(self, x.place);
    if (x.op == Operator::fill) return fill(x.type, self.number(x.scalar));
    const Value first = value(self, x.operands[0]);
    switch (x.op) {
      case Operator::convert: return converted_to(matrix(x.type), first);
      case Operator::mul_add:
        return multiplied(program_->entries[x.entry], first, value(self, x.operands[1]), value(self, x.operands[2]),
                          program_->recipe.kind != Kind::plain);
      case Operator::negate: return combined(x.op, first, first);
      case Operator::divide:
      case Operator::scale: return combined(x.op, first, fill(x.type, self.number(x.scalar)));
      default: return combined(x.op, first, value(self, x.operands[1]));
    }
  }

  [[nodiscard]] Placement placement(const Subgroup& self, const Statement& x, uint32_t type) const {
    const Placement place{x.access.layout, self.number(x.access.offset), self.number(x.access.stride)};
    const uint32_t step = granule(program_->types[type], place.layout);
    require(place.offset % step == 0 && place.stride % step == 0, "an access is misaligned");
    const bool may_overlap = reads_input(x.action) && !is_tensor(x.option);
    require(may_overlap || place.stride >= line_bytes(matrix(type), place.layout), "lines overlap");
    require(!is_tensor(x.option) || !x.guard || self.number(x.guard->bytes) <= place.stride,
            "a tensor's lines overlap");
    return place;
  }

  static Window window(const Subgroup& self, const Statement& x, const MatrixType& type) {
    const bool indexed = x.option == Option::indexed;
    if (!x.guard) return {type.rows, type.columns, indexed};
    uint32_t rows = self.number(x.guard->lines);
    uint32_t columns = self.number(x.guard->bytes) / bytes_of(type.component);
    require(rows > 0 && columns > 0, "a guard lets nothing through");
    if (x.access.layout != Layout::row_major) std::swap(rows, columns);
    return {std::min(rows, type.rows), std::min(columns, type.columns), indexed};
  }

  [[nodiscard]] Value load(const Subgroup& self, const Statement& x, uint32_t index) const {
    const MatrixType& type = matrix(index);
    const Placement place = placement(self, x, index);
    const size_t start = input_offset(*program_, index);
    require(place.offset >= start && end_of_matrix(type, place) <= start + room_for(type), "a load leaves its input");
    const Window moved = window(self, x, type);
    Value loaded{type, input_peak(type)};
    if (input_ == nullptr) return loaded;
    const Addresses addresses = addresses_in(type, place, moved);
    loaded.elements = {type.component, tabulate(type.rows, type.columns, [&](uint32_t row, uint32_t column) {
                         const bool inside = row < moved.rows && column < moved.columns;
                         return inside ? read_bits(*input_, addresses(row, column), bytes_of(type.component)) : 0;
                       })};
    return loaded;
  }

  // No barrier orders the stores, so no two may meet, even within a subgroup.
  void store(const Subgroup& self, const Statement& x, uint32_t type, Value stored) {
    const Placement place = placement(self, x, type);
    const size_t end = end_of_matrix(matrix(type), place);
    const auto apart = [&](const Stored& other) {
      return end <= other.place.offset || end_of_matrix(other.value.type, other.place) <= place.offset;
    };
    require(place.offset >= first_output_offset && std::ranges::all_of(outcome_.stores, apart), "two stores race");
    outcome_.stores.push_back({place, std::move(stored), self.id, window(self, x, matrix(type))});
  }

  [[nodiscard]] Value per_element(Subgroup& self, const Statement& x) const {
    const Value source = value(self, x.operands[0]);
    const Value pattern = position_pattern(source.type, self.number(x.scalar), input_ != nullptr);
    if (x.operands.size() == 1) return combined(Operator::add, source, pattern);
    return combined(Operator::add, combined(Operator::add, source, pattern), value(self, x.operands[1]));
  }

  // Of a statement that does nothing but write its target.
  [[nodiscard]] Value result(Subgroup& self, const Statement& x) const {
    if (x.action == Action::load) return load(self, x, type_at(x.target));
    if (x.action == Action::per_element) return per_element(self, x);
    const MatrixType& type = matrix(type_at(x.target));
    const Value operand = value(self, x.operands[0]);
    if (x.action == Action::reduce) return reduced(type, operand, x.reduction, x.option == Option::maximum);
    if (x.option == Option::adds) return combined(Operator::add, read(self, x.target), operand);
    return moved_to(type, operand, x.action == Action::transpose);
  }

  void alone(Subgroup& self, const Statement& x) {
    switch (x.action) {
      case Action::store: store(self, x, x.operands[0].type, value(self, x.operands[0])); break;
      case Action::copy: self.variables[x.target.variable] = whole(self, x.operands[0].place.variable); break;
      case Action::swap: {
        const Value saved = read(self, x.target);
        at(self, x.target) = read(self, x.operands[0].place);
        at(self, x.operands[0].place) = saved;
        break;
      }
      default: at(self, x.target) = result(self, x);
    }
  }

  [[nodiscard]] bool is_whole(const Crowd& crowd) const { return crowd.size() == program_->subgroups && !parted_; }

  void use_tile(Subgroup& self, const Statement& x, Members members) {
    const uint32_t type = program_->tiles[x.tile].type;
    const SlotAccess slot{x.tile, self.number(x.scalar), x.access.layout, members};
    require(slot.slot < program_->tiles[x.tile].slots, "a slot is out of range");
    switch (x.action) {
      case Action::take: at(self, x.target) = tiles_.read(slot); break;
      case Action::put: tiles_.write(slot, value(self, x.operands[0])); break;
      case Action::stage: tiles_.write(slot, load(self, x, type)); break;
      case Action::fetch: tiles_.hold(slot, load(self, x, type)); break;
      case Action::commit: tiles_.commit(slot); break;
      default: store(self, x, type, tiles_.read(slot));
    }
  }

  void staging(const Statement& x, const Crowd& crowd) {
    Members members = 0;
    for (const Subgroup* each : crowd) members |= 1U << each->id;
    // A copy parts the invocations of a subgroup, and only in uniform control flow must they meet again.
    const bool needs_all = copies_units(x.action) || x.option == Option::workgroup;
    require(is_whole(crowd) || !needs_all, "not all subgroups take part");
    if (x.action == Action::barrier) return tiles_.barrier(members, x.option == Option::workgroup);
    if (copies_units(x.action) && program_->tiles[x.tile].by_workgroup) return use_tile(*crowd[0], x, members);
    for (Subgroup* each : crowd) use_tile(*each, x, 1U << each->id);
  }

  void exchange(const Statement& x, const Crowd& crowd) {
    const bool from_next = x.option == Option::from_next;
    require(!from_next || is_whole(crowd), "not all subgroups reach a barrier");
    const uint32_t type = x.operands[0].type;
    std::vector<Value> sent;
    for (Subgroup* each : crowd) {
      require(end_of_matrix(matrix(type), placement(*each, x, type)) <= room_for(matrix(type)),
              "a subgroup leaves its shared memory");
      sent.push_back(value(*each, x.operands[0]));
    }
    for (size_t i = 0; i < crowd.size(); ++i) {
      const Value& received = sent[from_next ? (i + 1) % sent.size() : i];
      at(*crowd[i], x.target) = moved_to(matrix(type_at(x.target)), received, x.transposes);
    }
  }

  void call(const Statement& x, const Crowd& crowd) {
    const Function& callee = program_->functions[x.function];
    const Turn turn = crowd[0]->turn;
    for (Subgroup* each : crowd) {
      declare(*each, x.function);
      for (size_t i = 0; i < x.operands.size(); ++i) {
        const uint32_t parameter = callee.parameters[i];
        each->variables[parameter] =
            is_plain(parameter) ? Elements{value(*each, x.operands[i])} : whole(*each, x.operands[i].place.variable);
      }
      each->turn = {};
    }
    block(callee.body, crowd);
    for (Subgroup* each : crowd) {
      if (!each->jump && callee.result) each->returned = value(*each, *callee.result);
      each->jump.reset();
      each->turn = turn;
      if (callee.first_is_inout) copy_back(*each, callee.parameters[0], x.operands[0].place);
      at(*each, x.target) = each->returned;
    }
  }

  void copy_back(Subgroup& self, uint32_t parameter, const Place& argument) const {
    if (is_plain(parameter)) {
      at(self, argument) = self.variables[parameter][0];
    } else {
      self.variables[argument.variable] = self.variables[parameter];
    }
  }

  void choose(const Statement& x, const Crowd& crowd) {
    const auto last = static_cast<uint32_t>(x.blocks.size() - 1);
    // Subgroups that enter at different labels need not meet again before the end of the switch.
    for (uint32_t label = 0; label <= last; ++label) {
      const Crowd entering =
          those(crowd, [&](const Subgroup& s) { return std::min(s.number(x.scalar), last) == label; });
      const uint32_t until = x.option == Option::falls_through ? last : label;
      for (uint32_t arm = label; arm <= until; ++arm) block(x.blocks[arm], entering);
    }
    land(crowd, Action::leave);
  }

  void loop(const Statement& x, const Crowd& crowd) {
    const Turn outer_turn = crowd[0]->turn;
    Crowd looping = crowd;
    for (uint32_t turn = 0; !looping.empty(); ++turn) {
      const bool untested = turn == 0 && x.option == Option::tested_last;
      looping = those(looping, [&](const Subgroup& s) { return !s.jump && (untested || turn < s.number(x.scalar)); });
      for (Subgroup* each : looping) each->turn = {turn, outer_turn.inner};
      block(x.blocks[0], looping);
      for (Subgroup* each : looping) each->turn = outer_turn;
      land(looping, Action::skip);
    }
    land(crowd, Action::leave);
  }

  void jump(const Statement& x, const Crowd& crowd) {
    const Crowd jumping = those(crowd, [&](const Subgroup& s) { return s.number(x.scalar) == 0; });
    parted_ = parted_ || (!jumping.empty() && jumping.size() < program_->subgroups);
    for (Subgroup* each : jumping) {
      if (!x.operands.empty()) each->returned = value(*each, x.operands[0]);
      each->jump = x.action;
    }
  }

  void statement(const Statement& x, const Crowd& crowd) {
    outcome_.steps += static_cast<uint32_t>(crowd.size());
    require(outcome_.steps <= most_steps(program_->recipe), "the program runs too long");
    if (x.action >= Action::take) return staging(x, crowd);
    switch (x.action) {
      case Action::exchange: exchange(x, crowd); break;
      case Action::call: call(x, crowd); break;
      case Action::branch:
        block(x.blocks[0], those(crowd, [&](const Subgroup& s) { return s.number(x.scalar) != 0; }));
        block(x.blocks[1], those(crowd, [&](const Subgroup& s) { return s.number(x.scalar) == 0; }));
        break;
      case Action::choose: choose(x, crowd); break;
      case Action::loop: loop(x, crowd); break;
      case Action::leave:
      case Action::skip:
      case Action::finish: jump(x, crowd); break;
      default:
        for (Subgroup* each : crowd) alone(*each, x);
    }
  }

  void block(const Block& statements, Crowd crowd) {
    for (const Statement& each : statements) {
      std::erase_if(crowd, [](const Subgroup* s) { return s->jump.has_value(); });
      if (crowd.empty()) return;
      statement(each, crowd);
    }
  }

  const Program* program_;
  const Bytes* input_;
  Outcome outcome_;
  Tiles tiles_;
  // Some subgroups have jumped without the others. After that, nothing relies on their meeting again.
  bool parted_ = false;
};

}  // namespace

Outcome evaluate(const Program& program, const Bytes* input) { return Evaluator(program, input).run(); }

}  // namespace coopcheck::generator
