// The part of the Drawer that moves matrices through tiles.
#include "cases/generated/draw.hpp"
#include "cases/generated/memory.hpp"

namespace coopcheck::generator {
namespace {

Tile drawn_tile(const Program& program, uint32_t type, bool by_workgroup, Random& random) {
  const MatrixType& matrix = program.types[type].matrix;
  const uint32_t component = bytes_of(matrix.component);
  const uint32_t shortest_line = std::min(matrix.rows, matrix.columns) * component;
  // A type without arithmetic may not be selected either, which a guard does.
  const bool packed = (random.coin() || !has_arithmetic(matrix.component)) && shortest_line >= 4;
  const uint32_t unit = std::min((packed ? 4 : component) << random.below(3), shortest_line);
  const uint32_t slots = (by_workgroup ? 1 : program.subgroups) * (1 + random.below(2));
  return {type, unit, packed, by_workgroup, slots, random.coin() ? 16U : 0U};
}

// Gives an action's statements their matrix, in both layouts if there are two.
void for_each_layout(Statement& x, const auto& change) {
  if (x.action != Action::branch) return change(x);
  for (Block& arm : x.blocks) change(arm.front());
}

Statement into(const Place& target, Statement take) {
  for_each_layout(take, [&](Statement& x) { x.target = target; });
  return take;
}

}  // namespace

void declare_tiles(Program& program, Random& random) {
  for (uint32_t type = 0; type < program.types.size(); ++type) {
    for (const bool by_workgroup : {false, true})
      program.tiles.push_back(drawn_tile(program, type, by_workgroup, random));
  }
}

// What the statements that move one matrix agree on.
struct Drawer::Route {
  uint32_t tile = 0;
  Layout layout = Layout::row_major;
  std::optional<Scalar> row_major_if;  // In place of the layout.
  bool guarded = false;
  bool indexed = false;
  bool alternates = false;  // Between two slots, turn by turn.
};

Drawer::Route Drawer::route(uint32_t type, bool by_workgroup) {
  Route x{.tile = (2 * type) + (by_workgroup ? 1 : 0)};
  x.layout = layouts.at(random_->below(2));
  if (random_->below(5) == 0) x.row_major_if = fixed(random_->below(2));
  x.guarded = random_->below(3) != 0;
  x.indexed = random_->below(4) == 0;
  return x;
}

Statement Drawer::step_in(Layout layout, Action action, const Route& route, const Context& context,
                          uint32_t turns_ahead) {
  const Tile& tile = program_->tiles[route.tile];
  const uint32_t teams = tile.by_workgroup ? 1 : program_->subgroups;
  Statement x{.action = action, .access = {layout}, .tile = route.tile};
  if (action != Action::fetch) x.scalar.per_subgroup = teams > 1 ? 1 : 0;
  if (action != Action::fetch && route.alternates && context.in_loop) {
    x.scalar = {teams * turns_ahead, Source::literal, x.scalar.per_subgroup, teams, 2 * teams};
  }
  if (!has_access(action)) return x;

  x.access = access(tile.type, context, layout);
  if (route.indexed) x.option = Option::indexed;
  if (action == Action::drain) {
    place_in_output(x.access, tile.type, context);
  } else {
    x.access.offset.base += input_offset(*program_, tile.type);
    if (context.in_loop) x.access.offset.per_turn = granule(program_->types[tile.type], layout);
  }
  Guard guard{varying(context, 1, line_count(matrix(tile.type), layout))};
  const auto parts = static_cast<uint32_t>(line_bytes(matrix(tile.type), layout) / tile.unit);
  guard.bytes = times(varying(context, (parts + 1) / 2, parts), tile.unit);
  for (Scalar* each : {&x.access.offset, &x.access.stride, &guard.lines, &guard.bytes}) {
    if (tile.by_workgroup) each->per_subgroup = 0;
  }
  if (route.guarded) x.guard = guard;
  return x;
}

// A layout must be a constant, so one that is chosen at run time takes a branch.
Statement Drawer::step(Action action, const Route& route, const Context& context, uint32_t turns_ahead) {
  if (!route.row_major_if) return step_in(route.layout, action, route, context, turns_ahead);
  Statement x{.action = Action::branch, .scalar = *route.row_major_if};
  for (const Layout layout : layouts) x.blocks.push_back({step_in(layout, action, route, context, turns_ahead)});
  return x;
}

Statement Drawer::barrier(bool needs_workgroup) {
  return {.action = Action::barrier, .option = needs_workgroup || random_->coin() ? Option::workgroup : Option::none};
}

Block Drawer::staged_load(const Place& target, const Context& context) {
  const bool by_workgroup = random_->coin();
  const Route way = route(type_at(target), by_workgroup);
  const Statement wait = barrier(by_workgroup);
  const bool by_registers = random_->below(3) == 0;
  Block block{step(by_registers ? Action::fetch : Action::stage, way, context)};
  if (by_registers) block.push_back(step(Action::commit, way, context));
  block.insert(block.end(), {wait, into(target, step(Action::take, way, context)), wait});
  return block;
}

Block Drawer::staged_load(const Context& context) {
  const std::optional<Place> target = place_where(context, [](const Variable&) { return true; });
  return target ? staged_load(*target, context) : Block{};
}

Block Drawer::staged_store(const Context& context) {
  const std::optional<Place> source = place_where(context, [](const Variable&) { return true; });
  if (!source) return {};
  const Route way = route(type_at(*source), false);
  const Statement wait = barrier(false);
  const Expression value = expression(type_at(*source), context, random_->below(2));
  Statement put = step(Action::put, way, context);
  for_each_layout(put, [&](Statement& x) { x.operands = {value}; });
  return {put, wait, step(Action::drain, way, context), wait};
}

Block Drawer::staged_product(const Context& context) {
  const Entry& entry = program_->entries[0];
  // The places stand inside the loop, where another counter would move them.
  const Context outside{context.function, context.depth};
  const Context inside{context.function, context.depth + 1, true};
  Statement multiply{.operands = {{.op = Operator::mul_add}}};
  Expression& product = multiply.operands[0];
  for (const MatrixType& wanted : {entry.a_type(), entry.b_type(), entry.c_type()}) {
    const auto place = place_where(outside, [&](const Variable& each) { return matrix(each.type) == wanted; });
    if (!place) return {};
    product.operands.push_back(read_of(type_at(*place), *place));
    product.type = type_at(*place);
    multiply.target = *place;
  }

  const uint32_t turns = 2 + random_->below(2);
  const bool prefetches = random_->coin();
  const bool by_workgroup = random_->below(4) != 0;
  const Statement wait = barrier(by_workgroup);
  Block before;
  Block fill;
  Statement ahead{.action = Action::branch, .scalar = {1, Source::literal, 0, 1, turns}, .blocks = {{}, {}}};
  Block use;
  bool reuses_slot = false;  // With two slots for each operand, the barrier of the next turn is enough.
  for (const Expression& operand : {product.operands[0], product.operands[1]}) {
    if (operand.type == product.operands[1].type && random_->below(4) == 0) {
      use.push_back(load(operand.place, inside));
      continue;
    }
    Route way = route(operand.type, by_workgroup);
    way.alternates = program_->tiles[way.tile].slots > (by_workgroup ? 1 : program_->subgroups);
    reuses_slot = reuses_slot || !way.alternates;
    if (prefetches) {
      before.push_back(step(Action::fetch, way, outside));
      fill.push_back(step(Action::commit, way, inside));
      ahead.blocks[0].push_back(step(Action::fetch, way, inside));
    } else if (way.alternates) {
      before.push_back(step(Action::stage, way, outside));
      ahead.blocks[0].push_back(step(Action::stage, way, inside, 1));
    } else {
      fill.push_back(step(Action::stage, way, inside));
    }
    use.push_back(into(operand.place, step(Action::take, way, inside)));
  }

  Block body = fill;
  body.push_back(wait);
  if (!ahead.blocks[0].empty()) body.push_back(ahead);
  body.insert(body.end(), use.begin(), use.end());
  body.push_back(multiply);
  if (reuses_slot) body.push_back(wait);
  const Option hint = pick(*random_, std::vector{Option::none, Option::not_unrolled, Option::unrolled});
  before.push_back({.action = Action::loop, .option = hint, .scalar = fixed(turns), .blocks = {body}});
  if (!reuses_slot) before.push_back(wait);
  return before;
}

}  // namespace coopcheck::generator
