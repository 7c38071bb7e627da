#include "cases/generated/large.hpp"

#include <bit>

#include "cases/generated/draw.hpp"
#include "cases/generated/memory.hpp"
#include "cases/generated/value.hpp"

namespace coopcheck::generator {
namespace {

// Where a chain's operand comes from. None gives larger numbers than a load does.
enum class Origin : uint8_t { loaded, kept, filled, negated, converted, exchanged, staged, by_components };

// Accumulators in rows and columns, which two nested loops visit.
struct Grid {
  uint32_t rows = 1;
  uint32_t columns = 1;
  uint32_t dealt_to = 1;  // So many subgroups take the rows in turn. With 1, each has all of them.
  Option hint = Option::none;
};

class LargeWriter {
 public:
  LargeWriter(Program& program, const Capabilities& device, Random& random)
      : program_(&program), random_(&random), drawer_(program, device, random), entry_(program.entries[0]) {
    program.variables.clear();
  }

  // One variable of `cells` accumulators, to each of which `products` products are added.
  void write_grid(uint32_t cells, uint32_t products, bool unrolled) {
    const Grid grid = drawn_grid(cells, unrolled);
    const uint32_t type = type_of(entry_.c_type());
    const Container container = pick(*random_, std::vector{Container::grid, Container::grid, Container::array,
                                                           Container::array_in_struct, Container::array_of_structs});
    Place cell{declare(type, container, cells), spread(grid, container == Container::grid ? 0 : grid.columns, 1)};
    if (container == Container::grid) {
      program_->variables[cell.variable].columns = grid.columns;
      cell.row = spread(grid, 1, 0);
    }
    const Place a{declare(type_of(entry_.a_type()), Container::plain, 1)};
    const Place b{declare(type_of(entry_.b_type()), Container::plain, 1)};

    visit(grid, {random_->coin() ? load(cell, spread(grid, 0, 1))
                                 : Statement{.target = cell, .operands = {filled(type, drawer_.below({}, 4))}}});
    for (uint32_t k = 0; k < products; ++k) {
      Scalar by_row = spread(grid, 1, 0);
      if (program_->subgroups > 1) by_row.per_subgroup = 1;
      visit(grid, {load(a, by_row), load(b, spread(grid, 0, 1)), multiply(a, b, cell)});
    }
    Statement store{.action = Action::store, .operands = {read_of(type, cell)}, .access = packed_access(type)};
    const uint32_t bytes = line_count(matrix(type), store.access.layout) * store.access.stride.base;
    store.access.offset = spread(grid, grid.columns * bytes, bytes);
    if (grid.dealt_to < program_->subgroups) store.access.offset.per_subgroup = cells * bytes;
    start_at(store.access.offset, first_output_offset);
    visit(grid, {store});
  }

  // Each multiply is a statement of its own. A float can take only so many, so several accumulators share them.
  void write_chain(uint32_t links) {
    using enum Origin;
    for (const Origin origin : {kept, filled, negated, converted, exchanged, staged, by_components}) {
      if (random_->coin()) origins_.push_back(origin);
    }
    const uint32_t depth = longest_sum(entry_, links >> random_->below(3));
    const auto count = static_cast<uint32_t>(ceil_divide(links, depth));
    const uint32_t type = type_of(entry_.c_type());
    const std::vector<Place> sums = loaded_places(type, count);
    const std::vector<Place> as = loaded_places(type_of(entry_.a_type()), 1 + random_->below(3));
    const std::vector<Place> bs = loaded_places(type_of(entry_.b_type()), 1 + random_->below(3));
    const bool interleaves = random_->coin();
    for (uint32_t link = 0; link < links; ++link) {
      const Place a = renewed(as);
      const Place b = renewed(bs);
      main().push_back(multiply(a, b, sums[interleaves ? link % count : link / depth]));
    }
    for (const Place& sum : sums) main().push_back(drawer_.store(read_of(type, sum), {}));
  }

 private:
  Block& main() { return program_->functions[main_function].body; }
  [[nodiscard]] const MatrixType& matrix(uint32_t type) const { return program_->types[type].matrix; }
  [[nodiscard]] uint32_t type_at(const Place& place) const { return program_->variables[place.variable].type; }
  [[nodiscard]] uint32_t type_of(const MatrixType& wanted) const {
    return static_cast<uint32_t>(std::ranges::find(program_->types, wanted, &Type::matrix) - program_->types.begin());
  }

  uint32_t declare(uint32_t type, Container container, uint32_t length) {
    Variable x{type, container, length, main_function};
    if (container != Container::plain && random_->below(4) == 0) x.owner.reset();
    if (container != Container::plain && container != Container::array_in_struct && random_->coin())
      x.length_source = length_source(*random_);
    program_->variables.push_back(x);
    return static_cast<uint32_t>(program_->variables.size() - 1);
  }

  [[nodiscard]] Statement multiply(const Place& a, const Place& b, const Place& sum) const {
    Expression product{.op = Operator::mul_add, .type = type_at(sum)};
    for (const Place& each : {a, b, sum}) product.operands.push_back(read_of(type_at(each), each));
    return {.target = sum, .operands = {product}};
  }

  Grid drawn_grid(uint32_t cells, bool unrolled) {
    Grid grid;
    grid.columns = 1U << (static_cast<uint32_t>(std::countr_zero(cells) + (random_->coin() ? 1 : 0)) / 2);
    grid.rows = cells / grid.columns;
    if (!unrolled) grid.dealt_to = program_->subgroups = std::min(std::bit_floor(program_->subgroups), grid.rows);
    // Left to itself, a compiler would unroll a small grid, which a software driver cannot afford.
    const bool leaves_choice = cells >= 64 && random_->coin();
    grid.hint = unrolled ? Option::unrolled : (leaves_choice ? Option::none : Option::not_unrolled);
    return grid;
  }

  static Scalar spread(const Grid& grid, uint32_t per_row, uint32_t per_column) {
    return {.per_subgroup = grid.dealt_to > 1 ? per_row : 0,
            .per_turn = per_column,
            .per_outer_turn = per_row * grid.dealt_to};
  }

  void start_at(Scalar& x, uint32_t base) {
    x.base = base;
    x.source = drawer_.fixed(base).source;
  }

  void visit(const Grid& grid, Block body) {
    for (const uint32_t count : {grid.columns, grid.rows / grid.dealt_to}) {
      const Scalar turns =
          grid.hint == Option::unrolled ? Scalar{count, length_source(*random_)} : drawer_.fixed(count);
      body = {{.action = Action::loop, .option = grid.hint, .scalar = turns, .blocks = {body}}};
    }
    main().push_back(body.front());
  }

  Access packed_access(uint32_t type) {
    const Layout layout = layouts.at(random_->below(2));
    const size_t stride = round_up(line_bytes(matrix(type), layout), granule(program_->types[type], layout));
    return {.layout = layout, .stride = drawer_.fixed(static_cast<uint32_t>(stride))};
  }

  // The matrices overlap in the input, each a granule after the last.
  Statement load(const Place& target, const Scalar& granules) {
    const uint32_t type = type_at(target);
    Statement x{.action = Action::load, .target = target, .access = packed_access(type)};
    const uint32_t unit = granule(program_->types[type], x.access.layout);
    x.access.offset = times(granules, unit);
    start_at(x.access.offset, input_offset(*program_, type) + (unit * random_->below(4)));
    return x;
  }

  // In one array, or each in a variable of its own.
  std::vector<Place> loaded_places(uint32_t type, uint32_t count) {
    const bool together = count > 1 && random_->coin();
    const uint32_t array = together ? declare(type, Container::array, count) : 0;
    std::vector<Place> places;
    for (uint32_t i = 0; i < count; ++i) {
      places.push_back(together ? Place{array, {i}} : Place{declare(type, Container::plain, 1)});
      main().push_back(drawer_.load(places.back(), {}));
    }
    return places;
  }

  // Of the other entry, if that has one whose numbers convert exactly.
  [[nodiscard]] std::optional<uint32_t> convertible_to(uint32_t type) const {
    const MatrixType& to = matrix(type);
    for (uint32_t other = 0; other < program_->types.size(); ++other) {
      MatrixType from = matrix(other);
      const bool same_kind = is_float(from.component) == is_float(to.component);
      from.component = to.component;
      if (other != type && same_kind && from == to) return other;
    }
    return std::nullopt;
  }

  // Gives one of the places a new value.
  Place renewed(const std::vector<Place>& places) {
    const Place target = pick(*random_, places);
    const uint32_t type = type_at(target);
    const Expression earlier = read_of(type, pick(*random_, places));
    const std::optional<uint32_t> other = convertible_to(type);
    const Origin origin = pick(*random_, origins_);
    Block more;
    if (origin == Origin::filled) {
      more = {{.target = target, .operands = {filled(type, drawer_.fixed(1))}}};
    } else if (origin == Origin::negated && has_arithmetic(matrix(type).component)) {
      more = {{.target = target, .operands = {{.op = Operator::negate, .type = type, .operands = {earlier}}}}};
    } else if (origin == Origin::converted && other) {
      const Expression source = read_of(*other, loaded_places(*other, 1).front());
      more = {{.target = target, .operands = {{.op = Operator::convert, .type = type, .operands = {source}}}}};
    } else if (origin == Origin::exchanged) {
      more = {
          {.action = Action::exchange, .target = target, .operands = {earlier}, .access = drawer_.access(type, {})}};
    } else if (origin == Origin::by_components) {
      more = {{.action = Action::components, .target = target, .operands = {earlier}}};
    } else if (origin == Origin::staged) {
      more = drawer_.staged_load(target, {});
    } else if (origin != Origin::kept) {
      more = {drawer_.load(target, {})};
    }
    main().insert(main().end(), more.begin(), more.end());
    return target;
  }

  Program* program_;
  Random* random_;
  Drawer drawer_;
  Entry entry_;
  std::vector<Origin> origins_{Origin::loaded, Origin::loaded, Origin::loaded};
};

}  // namespace

uint32_t longest_sum(const Entry& entry, uint32_t most) {
  const auto input = [](const MatrixType& type) { return Value{type, input_peak(type)}; };
  Value sum = input(entry.c_type());
  for (uint32_t count = 0; count < most; ++count) {
    try {
      sum = multiplied(entry, input(entry.a_type()), input(entry.b_type()), sum);
    } catch (const Invalid&) {
      return count;
    }
  }
  return most;
}

void write_large(Program& program, const Capabilities& device, Random& random) {
  LargeWriter writer(program, device, random);
  const uint32_t size = program.recipe.size;
  const uint32_t products = longest_sum(program.entries[0], 1 + random.below(2));
  if (program.recipe.kind == Kind::array) return writer.write_grid(size, products, false);
  if (random.below(4) == 0) return writer.write_grid(size / products, products, true);
  writer.write_chain(size);
}

}  // namespace coopcheck::generator
