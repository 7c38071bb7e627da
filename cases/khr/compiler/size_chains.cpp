#include <fmt/format.h>

#include "cases/khr/compiler/size.hpp"
#include "framework/model/cap.hpp"
#include "reference/elementwise.hpp"

namespace coopcheck {
namespace {

// Each operand has a tile for each step, and then one of ones. After that, B has an identity matrix, and A has each
// step's tile plus tile 0.
struct Tiles {
  uint32_t length = 0;

  [[nodiscard]] uint32_t ones() const { return length; }
};

// Another advertised type of A's shape, which holds all values of A's tiles or has the same bits.
std::optional<MatrixType> convertible_type(const Capabilities& device, const Entry& entry) {
  for (const MatrixType& type : matrix_types(device)) {
    const Component from = type.component;
    MatrixType as_a = type;
    as_a.component = entry.a;
    const bool keeps_values =
        is_float(entry.a) ? lowest(from) < 0 : is_integer(from) && bytes_of(from) == bytes_of(entry.a);
    if (as_a == entry.a_type() && from != entry.a && keeps_values && bytes_of(from) <= 4 && bytes_of(entry.a) <= 4)
      return type;
  }
  return std::nullopt;
}

bool always(const Capabilities& /*unused*/, const Entry& /*unused*/) { return true; }

// Two tiles of each operand, and a result on its way to being an A, in arrays that keep each other aligned.
bool fits_shared_memory(const Capabilities& device, const Entry& entry) {
  const auto bytes = [](const MatrixType& type) { return plain_placement(type, 1).offset; };
  return std::ranges::all_of(matrix_types({entry}), [&](const MatrixType& type) { return bytes(type) % 16 == 0; }) &&
         (3 * bytes(entry.a_type())) + (2 * bytes(entry.b_type())) + bytes(entry.c_type()) <=
             shared_memory_for(device, entry.scope);
}

bool can_feed_back(const Capabilities& device, const Entry& entry) {
  const auto is_ordinary = [](Component type) { return has_arithmetic(type) && bytes_of(type) <= 4; };
  return entry.n >= entry.k && is_ordinary(entry.a) && is_ordinary(entry.c) && bytes_of(entry.a) <= bytes_of(entry.c) &&
         fits_shared_memory(device, entry);
}

// Where step n gets its operands. shaders/khr/size/chain.comp declares what the snippets use.
struct Origin {
  std::string_view name;
  const char* step;
  Term (*term)(Tiles, uint32_t n) = [](Tiles, uint32_t n) { return Term{n, n}; };
  bool (*suits)(const Capabilities&, const Entry&) = always;
  const char* needs = nullptr;  // The shader's switch for its declarations.
  ChainOperands::Sparse sparse = ChainOperands::Sparse::a;
};

constexpr auto own_tiles = [](Tiles, uint32_t n) { return Term{n, n}; };
constexpr auto ones_for_b = [](Tiles tiles, uint32_t n) { return Term{n, tiles.ones()}; };
constexpr auto held_b = [](Tiles, uint32_t n) { return Term{n, 0}; };

constexpr std::array origins{
    Origin{"buffer", "LOAD_A(a, n); LOAD_B(b, n); sum = mul_add(a, b, sum);"},
    Origin{"shared",
           "LOAD_PLAIN(A, a, shared_a, n % 2); LOAD_PLAIN(B, b, shared_b, n / 2 % 2); sum = mul_add(a, b, sum);",
           [](Tiles, uint32_t n) { return Term{n % 2, n / 2 % 2}; }, fits_shared_memory, "WITH_SHARED"},
    Origin{"constant_b", "LOAD_A(a, n); sum = mul_add(a, B_MATRIX(B_T(1)), sum);", ones_for_b},
    Origin{"computed", "LOAD_A(a, LENGTH + 1 + n); sum = mul_add(a - held_a, held_b, sum);", held_b,
           [](const Capabilities&, const Entry& entry) { return has_arithmetic(entry.a); }},
    Origin{"converted", "LOAD_PLAIN(X, x, x_data, n); LOAD_B(b, n); sum = mul_add(convert(x), b, sum);", own_tiles,
           [](const Capabilities& device, const Entry& entry) { return convertible_type(device, entry).has_value(); },
           "WITH_CONVERSION"},
    Origin{"earlier_result", "LOAD_A(a, n); sum = mul_add(fed_back(a), held_b, sum);", held_b, can_feed_back,
           "WITH_FEEDBACK"},
    Origin{"variables", "sum = mul_add(held_a, held_b, sum);", [](Tiles, uint32_t) { return Term{}; }},
    Origin{"filled", "LOAD_A(a, n); sum = mul_add(a, B_MATRIX(b_data[LENGTH * B_ROWS * B_STRIDE]), sum);", ones_for_b},
    Origin{"branch", "a = held_a; if (n % 2 == one) LOAD_A(a, n); sum = mul_add(a, held_b, sum);",
           [](Tiles, uint32_t n) { return Term{n % 2 == 1 ? n : 0, 0}; }},
    Origin{"components",
           "LOAD_B(b, n); B_MATRIX copy = held_b; for (int i = 0; i < b.length(); ++i) copy[i] = b[i];"
           "LOAD_A(a, n); sum = mul_add(a, copy, sum);"},
    Origin{"call", "sum = mul_add(returned_a(n), held_b, sum);", held_b},
    // Its C is a constant, and the products meet in additions.
    Origin{"constant_c", "LOAD_A(a, n); LOAD_B(b, n); sum += mul_add(a, b, C_MATRIX(C_T(0)));", own_tiles,
           [](const Capabilities&, const Entry& entry) { return has_arithmetic(entry.c); }},
    Origin{"constant_a", "LOAD_B(b, n); sum = mul_add(A_MATRIX(A_T(1)), b, sum);",
           [](Tiles tiles, uint32_t n) { return Term{tiles.ones(), n}; }, always, nullptr, ChainOperands::Sparse::b},
};

// Step n takes origin n of `turns`, round and round.
struct Chain {
  Entry entry;
  uint32_t length = 0;
  std::vector<const Origin*> turns;
  std::optional<MatrixType> converted_from;
};

void append_special_tiles(ChainOperands& operands, uint32_t length) {
  const Entry& entry = operands.entry;
  operands.a.push_back(encode(entry.a, Reals(entry.m, entry.k, 1)));
  operands.b.push_back(encode(entry.b, Reals(entry.k, entry.n, 1)));
  operands.b.push_back(
      encode(entry.b, tabulate(entry.k, entry.n, [](uint32_t i, uint32_t j) { return i == j ? 1.0 : 0.0; })));
  for (uint32_t n = 0; n < length && has_arithmetic(entry.a); ++n) {
    operands.a.push_back(elementwise(Arithmetic::add, operands.a[n], operands.a[0]).ideal);
  }
}

Dispatch chain_dispatch(const Chain& chain, Random& random) {
  ChainOperands operands(chain.entry, chain.length, chain.length, random, chain.turns.front()->sparse);
  append_special_tiles(operands, chain.length);
  std::vector<Term> terms(chain.length);
  for (uint32_t n = 0; n < chain.length; ++n) terms[n] = chain.turns[n % chain.turns.size()]->term({chain.length}, n);
  Dispatch dispatch{.buffers = operands.buffers_with({operands.sum(0, terms)}), .push_constants = words({1})};
  if (const auto& type = chain.converted_from) {
    std::vector<Matrix> tiles(operands.a.begin(), operands.a.begin() + chain.length);
    for (Matrix& tile : tiles) tile = encode(type->component, decode(tile));
    dispatch.buffers.push_back(plain_input("x", *type, tiles));
  }
  return dispatch;
}

void add_chain(const Capabilities& device, const Cases& cases, Chain chain) {
  Pipeline pipeline = entry_pipeline(device, "khr/size/chain.comp", chain.entry).define("LENGTH", chain.length);
  std::string steps;
  for (uint32_t n = 0; n < chain.length; ++n) {
    const Origin& origin = *chain.turns[n % chain.turns.size()];
    steps += fmt::format("{{ const uint n = {}; {} }}\n", n, origin.step);
    if (origin.needs != nullptr) pipeline.define(origin.needs);
  }
  pipeline.define("STEPS", steps).define("WHOLE(x)", is_float(chain.entry.c) ? "round(float(x))" : "(x)");
  if (pipeline.defines.contains("WITH_CONVERSION")) chain.converted_from = convertible_type(device, chain.entry);
  if (const auto& type = chain.converted_from) {
    define_matrix(pipeline, "X", *type);
    pipeline.define("CONVERSION", conversion_opcode(type->component, chain.entry.a));
  }
  cases.add({{"entry", chain.entry}}, pipeline, std::bind_front(chain_dispatch, chain));
}

// Of one origin; or, without `only`, of all in turn that suit the entry and leave A the sparse operand.
void add_chains(const Capabilities& device, const Cases& cases, uint32_t length, const Origin* only, size_t others,
                Tier tier) {
  std::vector<Entry> entries = chainable(distinct_entries(device), length);
  std::erase_if(entries, [&](const Entry& entry) { return only != nullptr && !only->suits(device, entry); });
  const std::string name(only != nullptr ? only->name : "mixed");
  const Cases of_form = cases.with({{"size", numbered("chain", length)}, {"form", name}}, tier);
  for (const TieredEntry& each : usual_and_others(of_form, numbered(name, length), entries, others)) {
    Chain chain{each.entry, length};
    for (const Origin& origin : origins) {
      const bool mixes = origin.sparse == ChainOperands::Sparse::a && origin.suits(device, each.entry);
      if (only != nullptr ? &origin == only : mixes) chain.turns.push_back(&origin);
    }
    add_chain(device, of_form.with({}, each.tier), chain);
  }
}

constexpr uint32_t software_length = 5;
constexpr uint32_t hardware_length = 32;
constexpr uint32_t longest_length = 128;
const Cap length_cap{"khr.size",
                     "A chain spells out at most {} multiplies, and {} on a software device.",
                     {longest_length, software_length},
                     "A driver's compile time grows faster than their number."};

}  // namespace

void add_long_chains(const Capabilities& device, const Cases& cases) {
  if (device.identity.is_software()) {
    for (const Origin& origin : origins) add_chains(device, cases, software_length, &origin, 0, Tier::full);
    add_chains(device, cases, software_length, nullptr, 0, Tier::full);
    return;
  }
  for (const Origin& origin : origins) {
    // Benchmarks time such chains, on operands that never change.
    const bool is_timed = origin.name == "variables" || origin.name == "constant_b";
    add_chains(device, cases, hardware_length, &origin, 1, is_timed ? Tier::quick : Tier::full);
    if (is_timed || origin.name == "buffer") add_chains(device, cases, longest_length, &origin, 1, Tier::full);
  }
  add_chains(device, cases, hardware_length, nullptr, 4, Tier::quick);
  add_chains(device, cases, longest_length, nullptr, 0, Tier::full);
}

}  // namespace coopcheck
