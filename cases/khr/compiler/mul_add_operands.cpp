#include <fmt/format.h>

#include "cases/khr/compiler/forms.hpp"
#include "cases/support/chain.hpp"

// Drivers fold constants, fills and negations into a multiply, and let its result take the registers of C.
namespace coopcheck::khr_mul_add_operands {
namespace {

// Where an operand comes from. Each element is `factor` times the one that was loaded, or the first, or else 1.
struct Origin {
  enum class Base : uint8_t { own, first, one };
  std::string_view glsl;  // {0} is the operand's prefix, and {1} its variable.
  Base base = Base::own;
  int factor = 1;
  std::optional<size_t> donor;  // The operand whose first element it takes, if not its own.
};

constexpr Origin loaded{};
constexpr Origin zero{"{1} = {0}_MATRIX({0}_T(0));", Origin::Base::one, 0};
constexpr Origin constant{"{1} = {0}_MATRIX({0}_T(2));", Origin::Base::one, 2};
constexpr Origin filled{"{1} = {0}_MATRIX({1}_data[I * {0}_ROWS * {0}_STRIDE]);", Origin::Base::first};
constexpr Origin filled_as_a{"c = C_MATRIX(a_data[I * A_ROWS * A_STRIDE]);", Origin::Base::first, 1, 0};
constexpr Origin filled_as_b{"c = C_MATRIX(b_data[I * B_ROWS * B_STRIDE]);", Origin::Base::first, 1, 1};
constexpr Origin negated{"{1} = -{1};", Origin::Base::own, -1};
constexpr Origin doubled{"{1} = {1} + {1};", Origin::Base::own, 2};

struct MulAddForm {
  std::string_view name;
  std::array<Origin, 3> origins{};  // Of A, B and C.
  const char* multiply = "R_MATRIX r = mul_add(a, b, c);";
  const char* globals = "";
  const char* locals = "OPERANDS";
  bool c_survives = false;
};

constexpr std::array forms{
    MulAddForm{"zero_a", {zero}},
    MulAddForm{"zero_c", {loaded, loaded, zero}},
    MulAddForm{"constant_a", {constant}},
    MulAddForm{"constant_b", {loaded, constant}},
    MulAddForm{"constant_c", {loaded, loaded, constant}},
    MulAddForm{"constant_abc", {constant, constant, constant}},
    MulAddForm{"filled_a", {filled}},
    MulAddForm{"filled_b", {loaded, filled}},
    MulAddForm{"filled_c", {loaded, loaded, filled}},
    // Two operands are then the same registers, and the result may take only one of them.
    MulAddForm{"filled_alike_ac", {filled, loaded, filled_as_a}},
    MulAddForm{"filled_alike_bc", {loaded, filled, filled_as_b}},
    MulAddForm{"negated_a", {negated}},
    MulAddForm{"negated_b", {loaded, negated}},
    MulAddForm{"negated_c", {loaded, loaded, negated}},
    MulAddForm{"doubled_a", {doubled}},
    MulAddForm{"doubled_b", {loaded, doubled}},
    MulAddForm{"from_arrays", {}, R"(
        A_MATRIX as[2];
        B_MATRIX bs[2];
        C_MATRIX cs[2];
        for (uint k = 0; k < 2; ++k) { LOAD_A(as[k], k); LOAD_B(bs[k], k); LOAD_C(cs[k], k); }
        R_MATRIX r = mul_add(as[I], bs[I], cs[I]);)"},
    MulAddForm{"from_struct",
               {},
               "Operands all = Operands(a, b, c); R_MATRIX r = mul_add(all.a, all.b, all.c);",
               "struct Operands { OPERANDS };"},
    MulAddForm{.name = "from_globals", .globals = "OPERANDS", .locals = ""},
    MulAddForm{"from_components", {}, R"(
        A_MATRIX a_copy;
        B_MATRIX b_copy;
        LOAD_A(a_copy, 1 - I);
        LOAD_B(b_copy, 1 - I);
        for (int n = 0; n < a.length(); ++n) a_copy[n] = a[n];
        for (int n = 0; n < b.length(); ++n) b_copy[n] = b[n];
        R_MATRIX r = mul_add(a_copy, b_copy, c);)"},
    MulAddForm{"in_function",
               {},
               "R_MATRIX r = multiply(a, b, c);",
               "R_MATRIX multiply(const A_MATRIX a, B_MATRIX b, const C_MATRIX c) { return mul_add(a, b, c); }"},
    MulAddForm{.name = "c_survives", .c_survives = true},
};

// A constant or a doubling makes a product twice as large.
constexpr uint32_t steps = 2;
constexpr uint32_t workgroups = 2;

Matrix operand_from(const MulAddForm& form, const std::array<Matrix, 3>& tiles, size_t operand) {
  const Origin& origin = form.origins[operand];
  const Component type = tiles[operand].type;
  const uint64_t first = tiles[origin.donor.value_or(operand)].bits(0, 0);
  return {type, map_grid(tiles[operand].bits, [&](uint64_t bits) {
            if (origin.base != Origin::Base::own) bits = origin.base == Origin::Base::one ? encode(type, 1.0) : first;
            return is_float(type) ? encode(type, origin.factor * decode(type, bits))
                                  : (bits * static_cast<uint64_t>(origin.factor)) & bit_mask(type);
          })};
}

bool applies(const MulAddForm& form, const Entry& entry) {
  const std::array types{entry.a, entry.b, entry.c};
  for (size_t i = 0; i < types.size(); ++i) {
    // A negated unsigned operand is large, and might overflow a saturating product.
    const bool computes = form.origins[i].base == Origin::Base::own && form.origins[i].factor != 1;
    if (computes && (!has_arithmetic(types[i]) || entry.saturating)) return false;
    if (types[form.origins[i].donor.value_or(i)] != types[i]) return false;
  }
  const bool is_dense = std::ranges::count(form.origins, Origin::Base::own, &Origin::base) == 0;
  if (is_dense && longest_chain(entry) < 4 * entry.k) return false;
  return !form.c_survives || entry.c == entry.result;
}

Dispatch operands_dispatch(const MulAddForm& form, const Entry& entry, Random& random) {
  const bool a_is_dense = form.origins[0].base != Origin::Base::own && form.origins[0].factor != 0;
  const ChainOperands given(entry, workgroups, steps, random,
                            a_is_dense ? ChainOperands::Sparse::b : ChainOperands::Sparse::a);
  ChainOperands used = given;
  std::vector<Expected> results;
  for (uint32_t i = 0; i < workgroups; ++i) {
    const std::array tiles{given.a[i], given.b[i], given.c[i]};
    used.a[i] = operand_from(form, tiles, 0);
    used.b[i] = operand_from(form, tiles, 1);
    used.c[i] = operand_from(form, tiles, 2);
    results.push_back(used.sum(i, {{i, i}}));
  }
  for (uint32_t i = 0; form.c_survives && i < workgroups; ++i) results.push_back(exactly(given.c[i]));
  return {.buffers = given.buffers_with(std::move(results)), .workgroups = {workgroups, 1, 1}};
}

const Family family{
    "khr.mul_add_operands",
    {.rule = "khr.mul_add.operands khr.mul_add.float_bounds[entry!=s*|u*]", .sample = 8, .quick = Coverage::values},
    [](const Capabilities& device, Cases& cases) { add_mul_add_operands(device, cases, advertised_subjects(device)); }};

}  // namespace
}  // namespace coopcheck::khr_mul_add_operands

namespace coopcheck {

void add_mul_add_operands(const Capabilities& device, const Cases& cases, const Subjects& subjects) {
  using namespace khr_mul_add_operands;
  for (const MulAddForm& form : forms) {
    std::vector<Entry> entries = subjects.entries;
    std::erase_if(entries, [&](const Entry& entry) { return !applies(form, entry); });
    std::string replacements;
    for (size_t i = 0; i < form.origins.size(); ++i) {
      replacements += fmt::format(fmt::runtime(form.origins[i].glsl), "ABC"[i], "abc"[i]);
    }
    const Cases of_form = cases.with({{"form", form.name}});
    for (const Entry& entry : some_of(of_form, std::string(form.name), entries)) {
      Pipeline pipeline = entry_pipeline(device, "khr/mul_add_operands.comp", entry).define("MULTIPLY", form.multiply);
      pipeline.define("GLOBALS", form.globals).define("LOCALS", form.locals).define("REPLACE_OPERANDS", replacements);
      if (form.c_survives) pipeline.define("C_SURVIVES");
      of_form.add({{"entry", entry}}, pipeline, std::bind_front(operands_dispatch, form, entry));
    }
  }
}

}  // namespace coopcheck
