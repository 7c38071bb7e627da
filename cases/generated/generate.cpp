#include "cases/generated/generate.hpp"

#include <bit>
#include <ranges>

#include "cases/generated/contents.hpp"
#include "cases/generated/draw.hpp"
#include "cases/generated/evaluate.hpp"
#include "cases/generated/large.hpp"
#include "cases/generated/print.hpp"
#include "cases/generated/recipe.hpp"
#include "cases/support/pipelines.hpp"
#include "framework/model/testable.hpp"

namespace coopcheck::generator {
namespace {

std::optional<Outcome> checked_outcome(const Program& program, const Capabilities& device) {
  const Contents found = contents_of(program);
  const bool fits = found.multiplies <= most_multiplies(program.recipe) &&
                    found.shared_bytes <= shared_memory_for(device, program.scope());
  if (!found.well_formed || !fits) return std::nullopt;
  try {
    return evaluate(program);
  } catch (const Invalid&) {
    return std::nullopt;
  }
}

// A second entry of the same shape gives conversions something to convert to.
std::vector<Entry> relatives_of(const Capabilities& device, const Entry& entry, Kind kind) {
  std::vector<Entry> relatives = usable_entries(device, kind);
  std::erase_if(relatives,
                [&](const Entry& other) { return other.m != entry.m || other.invocations != entry.invocations; });
  return relatives;
}

// Doubles one side at most, since a software driver spells out each granule.
void widen(Program& program, Random& random) {
  program.flexible = true;
  if (program.scope() == Scope::workgroup) program.subgroups = 1;
  const uint32_t side = random.below(4);
  for (Entry& entry : program.entries) {
    if (side < 3) *std::array{&entry.m, &entry.n, &entry.k}.at(side) *= 2;
  }
}

Program declarations(const Capabilities& device, const Entry& entry, const std::vector<Entry>& relatives, Kind kind,
                     Random& random) {
  Program program{.subgroups = std::min(1 + random.below(4), std::max(max_subgroups(device), 1U)), .entries = {entry}};
  if (random.below(3) != 0) add_distinct(program.entries, pick(random, relatives));
  if (kind == Kind::wide) widen(program, random);
  for (const MatrixType& matrix : matrix_types(program.entries)) {
    program.types.push_back({matrix, pick(random, std::vector<uint32_t>{0, 0, 0, 0, 1, 2, 4})});
  }

  const bool aggregates = random.coin();
  const bool globals = random.coin();
  for (uint32_t type = 0; type < program.types.size(); ++type) {
    Variable variable{.type = type};
    const bool accumulates = program.types[type].matrix.use == Use::accumulator;
    const uint32_t count = accumulates || random.below(4) == 0 ? 2 : 1;
    for (uint32_t i = 0; i < count; ++i) {
      // The second variable often has the container of the first, so that one can be copied to the other.
      if (aggregates && (i == 0 || random.coin())) variable.container = static_cast<Container>(random.below(4));
      variable.length = variable.container == Container::plain ? 1 : 2 + (type % 2);
      variable.owner = globals && random.below(3) == 0 ? std::nullopt : std::optional(main_function);
      variable.initial = random.below(5) == 0 ? std::optional(random.below(3)) : std::nullopt;
      program.variables.push_back(variable);
    }
  }
  program.functions.resize(1);
  return program;
}

// Hands the program's lengths, and often its workgroup's size, to specialization constants.
void specialize(Program& program, Random& random) {
  program.specializes_workgroup = random.coin();
  for (Type& type : program.types) type.length_source = length_source(random);
  for (Tile& tile : program.tiles) tile.length_source = length_source(random);
  for (Variable& variable : program.variables) {
    if (variable.container == Container::array_in_struct || random.coin()) continue;
    if (variable.container == Container::plain) variable.container = Container::array;
    variable.length = 2 + (variable.type % 2);
    variable.length_source = length_source(random);
    variable.initial.reset();
  }
}

// Its parameters copy the types of main's variables, so that there is something to pass.
void declare_function(Program& program, size_t models, Random& random) {
  const auto index = static_cast<uint32_t>(program.functions.size());
  Function function{.first_is_inout = random.coin()};
  const uint32_t count = 1 + random.below(3);
  for (uint32_t i = 0; i < count; ++i) {
    const Variable& model = program.variables[random.below(models)];
    const bool whole = random.coin();
    function.parameters.push_back(static_cast<uint32_t>(program.variables.size()));
    program.variables.push_back(
        {model.type, whole ? model.container : Container::plain, whole ? model.length : 1, index});
  }
  const uint32_t returned = pick(random, function.parameters);
  const uint32_t type = program.variables[returned].type;
  function.result = {.op = Operator::read, .type = type, .place = {returned}};
  if (random.coin()) program.variables.push_back({.type = type, .owner = index, .initial = random.below(3)});
  program.functions.push_back(std::move(function));
}

struct Opening {
  Block* block;
  Context context;
};

// Adds one statement at a time, and takes it back unless the whole program is still valid.
class Grower {
 public:
  Grower(Program& program, const Capabilities& device, Random& random)
      : program_(&program), device_(&device), random_(&random), drawer_(program, device, random) {
    using enum Action;
    for (const Action action :
         {load, store, swap, copy, exchange, components, reduce, transpose, per_element, branch, choose, loop}) {
      if (random.coin()) actions_.push_back(action);
    }
    if (random.coin()) actions_.insert(actions_.end(), {leave, skip, finish});
    if (program.functions.size() > 1) actions_.insert(actions_.end(), {call, call});
    if (program.recipe.kind == Kind::shaped) actions_.insert(actions_.end(), {branch, branch, loop, exchange});
    if (program.recipe.kind == Kind::staged) actions_.insert(actions_.end(), {stage, drain, drain, store});
    if (is_respelled(program.recipe.kind)) actions_.insert(actions_.end(), {components, components, loop, load, store});
    actions_.insert(actions_.end(), 2 + (actions_.size() / 3), assign);
  }

  void grow() {
    constexpr uint32_t attempts_for_each = 8;
    // Staging adds several statements at once.
    const uint32_t wanted = program_->tiles.empty() ? 6 + random_->below(12) : 4 + random_->below(6);
    // The loads are there at first, so that every variable can be read. Those of unused variables go again.
    for (const Place& place : places_of_main()) {
      if (!program_->variables[place.variable].initial) main().push_back(drawer_.load(place, {}));
    }
    const Block loads = main();
    first_free_ = loads.size();
    // The multiply that the program is named for comes part way, when there are loops and branches to put it in.
    const uint32_t multiply_at = random_->below(wanted);
    for (uint32_t attempt = 0, added = 0; added < wanted && attempt < wanted * attempts_for_each; ++attempt) {
      added += add_statement(added == multiply_at && attempt % 8 != 7) ? 1 : 0;
    }
    main().erase(main().begin(), main().begin() + static_cast<ptrdiff_t>(first_free_));
    const std::set<uint32_t> used = contents_of(*program_).variables;
    for (const Statement& load : std::views::reverse(loads)) {
      if (used.contains(load.target.variable)) main().insert(main().begin(), load);
    }
    store_results();
  }

 private:
  Block& main() { return program_->functions[main_function].body; }

  [[nodiscard]] std::vector<Place> places_of_main() const {
    std::vector<Place> places;
    for (uint32_t index = 0; index < program_->variables.size(); ++index) {
      const Variable& variable = program_->variables[index];
      if (variable.owner.value_or(main_function) != main_function) continue;
      for (uint32_t i = 0; i < variable.length; ++i) places.push_back({index, {i}});
    }
    return places;
  }

  static void collect(Block& block, const Context& context, std::vector<Opening>& openings) {
    // Empty blocks are filled first, and main's own keeps growing.
    openings.insert(openings.end(), block.empty() ? 4 : (context.depth == 0 ? 2 : 1), {&block, context});
    for (Statement& x : block) {
      const Context inside{context.function, context.depth + 1, context.in_loop || x.action == Action::loop,
                           context.in_switch || x.action == Action::choose};
      for (Block& inner : x.blocks) collect(inner, inside, openings);
    }
  }

  Block drawn(Action action, bool multiply, const Context& context) {
    if (multiply && !program_->tiles.empty() && random_->below(4) != 0) return drawer_.staged_product(context);
    if (!multiply && action == Action::stage) return drawer_.staged_load(context);
    if (!multiply && action == Action::drain) return drawer_.staged_store(context);
    std::optional<Statement> x = multiply ? drawer_.multiply(context) : drawer_.statement(action, context);
    return x ? Block{std::move(*x)} : Block{};
  }

  bool add_statement(bool multiply) {
    std::vector<Opening> openings;
    for (const uint32_t function : called_) collect(program_->functions[function].body, {function}, openings);
    const auto [block, context] = pick(*random_, openings);
    const Action action = pick(*random_, actions_);
    const Block more = drawn(action, multiply, context);
    if (more.empty()) return false;
    const size_t first = block == &main() ? first_free_ : 0;
    const size_t position = first + random_->below(block->size() - first + 1);
    const auto added = block->insert(block->begin() + static_cast<ptrdiff_t>(position), more.begin(), more.end());
    const std::optional<Outcome> outcome = checked_outcome(*program_, *device_);
    // A jump may not cut off much of what ran before.
    if (!outcome || outcome->finishers == 0 || 4 * outcome->steps < 3 * steps_) {
      block->erase(added, added + std::ssize(more));
      return false;
    }
    steps_ = outcome->steps;
    called_.insert(more.front().function);
    return true;
  }

  void note_written(const Block& block, std::set<uint32_t>& written) const {
    for (const Statement& x : block) {
      if (has_target(x.action)) written.insert(x.target.variable);
      for (const Expression& operand : x.operands) {
        if (operand.op == Operator::alias) written.insert(operand.place.variable);
      }
      for (const Block& inner : x.blocks) note_written(inner, written);
    }
  }

  void store_results() {
    const auto after_loads = std::ranges::find_if(main(), [](const Statement& x) { return x.action != Action::load; });
    std::set<uint32_t> written;
    note_written({after_loads, main().end()}, written);
    for (const uint32_t function : called_) {
      if (function != main_function) note_written(program_->functions[function].body, written);
    }
    for (const Place& place : places_of_main()) {
      if (!written.contains(place.variable)) continue;
      const uint32_t type = program_->variables[place.variable].type;
      main().push_back(drawer_.store(read_of(type, place), {}));
    }
  }

  Program* program_;
  const Capabilities* device_;
  Random* random_;
  Drawer drawer_;
  std::vector<Action> actions_;
  std::set<uint32_t> called_{main_function};
  size_t first_free_ = 0;  // In main, after the first loads.
  uint32_t steps_ = 0;
};

void draw_respelling(Program& program, Random& random) {
  program.respelling.seed = random.below(1000);
  for (const Rewrite rewrite : all_rewrites) {
    if (random.below(3) == 0) program.respelling.rewrites.insert(rewrite);
  }
  // Before SPIR-V 1.4, a specialization constant cannot be narrowed as glslang does it.
  if (contents_of(program).uses_nv2() || print(program).values.contains(Source::specialization))
    program.respelling.rewrites.erase(Rewrite::spirv1_3);
}

bool has_tiles(Kind kind, Random& random) {
  if (kind == Kind::shaped || kind == Kind::respelled) return random.coin();
  return kind != Kind::plain && kind != Kind::wide;
}

// Rarely, the last stores make a program too long, or there are none.
bool grow(Program& program, const Recipe& recipe, const Capabilities& device, Random& random) {
  program.recipe = recipe;
  if (has_tiles(recipe.kind, random)) declare_tiles(program, random);
  if (recipe.kind == Kind::shaped) specialize(program, random);
  if (is_large(recipe.kind)) {
    write_large(program, device, random);
  } else {
    const size_t models = program.variables.size();
    for (uint32_t count = random.below(3); count > 0; --count) declare_function(program, models, random);
    Grower(program, device, random).grow();
  }
  if (is_respelled(recipe.kind)) draw_respelling(program, random);
  const std::optional<Outcome> outcome = checked_outcome(program, device);
  return outcome && !outcome->stores.empty();
}

Random first_draws(const Entry& entry, uint64_t seed, const Recipe& recipe) {
  return {name_of(entry) + (recipe.kind == Kind::plain ? "" : prefix_of(recipe)), seed};
}

// Follows `generate` with each relative in place of the one that it draws.
bool search_relatives(const Capabilities& device, const Entry& entry, const Recipe& recipe, Random start,
                      const std::function<bool(const Program&)>& accept, uint32_t tries_left = 4) {
  for (const Entry& relative : relatives_of(device, entry, recipe.kind)) {
    Random random = start;
    Program program = declarations(device, entry, {relative}, recipe.kind, random);
    if (grow(program, recipe, device, random)
            ? accept(program)
            : tries_left > 1 && search_relatives(device, entry, recipe, random, accept, tries_left - 1)) {
      return true;
    }
    if (relative != entry && program.entries.size() == 1) break;  // It draws none.
  }
  return false;
}

}  // namespace

std::vector<Entry> usable_entries(const Capabilities& device, Kind kind) {
  const bool is_wide = kind == Kind::wide;
  if (is_wide && !(device.has(Feature::nv2_flexible_dimensions) && allows_nv2_modules(device))) return {};
  std::vector<Entry> entries = (is_wide ? distinct_flexible_entries : distinct_entries)(testable_part(device));
  std::erase_if(entries, [&](const Entry& entry) {
    const auto spellable = [&](Component type) {
      return bytes_of(type) <= 4 && device.features.has_all(matrix_features(type));
    };
    const bool regular = std::has_single_bit(entry.m) && std::has_single_bit(entry.n) && std::has_single_bit(entry.k);
    // With signed factors and an unsigned sum, a saturating product could underflow.
    const bool underflows = entry.saturating && !is_signed_integer(entry.result) &&
                            (is_signed_integer(entry.a) || is_signed_integer(entry.b));
    const bool has_scope = entry.scope == Scope::subgroup || (is_wide && device.has(Feature::nv2_workgroup_scope));
    return !has_scope || entry.c != entry.result || !regular || underflows ||
           !std::ranges::all_of(std::array{entry.a, entry.b, entry.c}, spellable);
  });
  return entries;
}

bool is_valid(const Program& program, const Capabilities& device) {
  return checked_outcome(program, device).has_value();
}

bool is_sound(Program program, const Capabilities& device) {
  if (program.recipe.kind == Kind::plain) program.recipe.kind = Kind::shaped;
  return is_valid(program, device);
}

Program generate(const Capabilities& device, const Entry& entry, uint64_t seed, const Recipe& recipe) {
  Random random = first_draws(entry, seed, recipe);
  while (true) {
    Program program = declarations(device, entry, relatives_of(device, entry, recipe.kind), recipe.kind, random);
    if (grow(program, recipe, device, random)) return program;
  }
}

void search_programs(const Capabilities& device, const Entry& entry, uint64_t seed, const Recipe& recipe,
                     const std::function<bool(const Program&)>& accept) {
  std::vector<FeatureSet> feature_sets{device.features};
  std::vector steering{Feature::nv2_conversions, Feature::nv2_reductions, Feature::nv2_per_element_operations};
  if (is_respelled(recipe.kind))
    steering.insert(steering.end(), {Feature::nv2_tensor_addressing, Feature::nv2_block_loads});
  for (const Feature feature : steering) {
    for (FeatureSet other : std::vector(feature_sets)) {
      add_distinct(feature_sets, other.without({feature}));
      other.add(feature);
      add_distinct(feature_sets, other);
    }
  }
  std::vector<uint32_t> shared_sizes{device.limits.max_compute_shared_memory_size};
  for (const uint32_t kibibytes : {16, 32, 48, 64}) add_distinct(shared_sizes, 1024 * kibibytes);

  Capabilities other = device;
  for (const uint32_t shared_size : shared_sizes) {
    for (const FeatureSet features : feature_sets) {
      other.limits.max_compute_shared_memory_size = shared_size;
      other.features = features;
      if (search_relatives(other, entry, recipe, first_draws(entry, seed, recipe), accept)) return;
    }
  }
}

}  // namespace coopcheck::generator
