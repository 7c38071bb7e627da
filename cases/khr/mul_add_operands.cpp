#include <fmt/format.h>

#include "cases/support/chain.hpp"
#include "cases/support/family.hpp"
#include "cases/support/samples.hpp"

// Drivers fold constants, fills and negations into a multiply, and let its result take the registers of C.
namespace coopcheck {
namespace {

enum class Origin : uint8_t { loaded, zero, constant, filled, negated, doubled };

struct Form {
  std::string_view name;
  std::array<Origin, 3> origins{};  // Of A, B and C.
};

using enum Origin;
constexpr std::array forms{Form{"zero_a", {zero}},
                           Form{"zero_c", {loaded, loaded, zero}},
                           Form{"constant_a", {constant}},
                           Form{"constant_b", {loaded, constant}},
                           Form{"constant_c", {loaded, loaded, constant}},
                           Form{"constant_abc", {constant, constant, constant}},
                           Form{"filled_a", {filled}},
                           Form{"filled_b", {loaded, filled}},
                           Form{"filled_c", {loaded, loaded, filled}},
                           Form{"negated_a", {negated}},
                           Form{"negated_b", {loaded, negated}},
                           Form{"negated_c", {loaded, loaded, negated}},
                           Form{"doubled_a", {doubled}},
                           Form{"doubled_b", {loaded, doubled}},
                           Form{"from_arrays"},
                           Form{"from_struct"},
                           Form{"from_globals"},
                           Form{"from_components"},
                           Form{"in_function"},
                           Form{"c_survives"}};

// A constant or a doubling makes a product twice as large.
constexpr uint32_t steps = 2;
constexpr uint32_t workgroups = 2;

// In the order of Origin: {0} is the operand's prefix, and {1} its variable.
constexpr std::array<std::string_view, 6> expressions{"{1}",
                                                      "{0}_MATRIX({0}_T(0))",
                                                      "{0}_MATRIX({0}_T(2))",
                                                      "{0}_MATRIX({1}_data[I * {0}_ROWS * {0}_STRIDE])",
                                                      "-{1}",
                                                      "{1} + {1}"};

Matrix operand_from(Origin origin, const Matrix& tile) {
  const Component type = tile.type;
  const auto times = [&](uint64_t bits, int factor) {
    return is_float(type) ? encode(type, factor * decode(type, bits))
                          : (bits * static_cast<uint64_t>(factor)) & bit_mask(type);
  };
  return {type, map_grid(tile.bits, [&](uint64_t bits) {
            switch (origin) {
              case zero: return encode(type, 0.0);
              case constant: return encode(type, 2.0);
              case filled: return tile.bits(0, 0);
              case negated: return times(bits, -1);
              case doubled: return times(bits, 2);
              default: return bits;
            }
          })};
}

bool applies(const Form& form, const Entry& entry) {
  const std::array types{entry.a, entry.b, entry.c};
  for (size_t i = 0; i < types.size(); ++i) {
    // A negated unsigned operand is large, and might overflow a saturating product.
    if (form.origins[i] >= negated && (!has_arithmetic(types[i]) || entry.saturating)) return false;
  }
  if (form.name == "constant_abc" && longest_chain(entry) < 4 * entry.k) return false;
  return form.name != "c_survives" || entry.c == entry.result;
}

Dispatch operands_dispatch(const Form& form, const Entry& entry, Random& random) {
  const bool a_is_dense = form.origins[0] == constant || form.origins[0] == filled;
  const ChainOperands given(entry, workgroups, steps, random,
                            a_is_dense ? ChainOperands::Sparse::b : ChainOperands::Sparse::a);
  ChainOperands used = given;
  std::vector<Expected> results;
  for (uint32_t i = 0; i < workgroups; ++i) {
    used.a[i] = operand_from(form.origins[0], given.a[i]);
    used.b[i] = operand_from(form.origins[1], given.b[i]);
    used.c[i] = operand_from(form.origins[2], given.c[i]);
    results.push_back(used.sum(i, {{i, i}}));
  }
  for (uint32_t i = 0; form.name == "c_survives" && i < workgroups; ++i) results.push_back(exactly(given.c[i]));
  return {.buffers = given.buffers_with(std::move(results)), .workgroups = {workgroups, 1, 1}};
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Form& form : forms) {
    std::vector<Entry> entries = distinct_entries(device);
    std::erase_if(entries, [&](const Entry& entry) { return !applies(form, entry); });
    for (const Entry& entry : chosen_for(std::string(form.name), entries, 8)) {
      Pipeline pipeline = entry_pipeline(device, "khr/mul_add_operands.comp", entry).define(macro_of(form.name));
      for (size_t i = 0; i < form.origins.size(); ++i) {
        if (form.origins[i] == loaded) continue;
        pipeline.define(
            fmt::format("{}_IS", "ABC"[i]),
            fmt::format(fmt::runtime(expressions.at(static_cast<size_t>(form.origins[i]))), "ABC"[i], "abc"[i]));
      }
      cases.add({form.name, entry}, pipeline, [=](Random& random) { return operands_dispatch(form, entry, random); });
    }
  }
}

const Family family{"khr.mul_add_operands",
                    {.rule = "SPV_KHR_cooperative_matrix, OpCooperativeMatrixMulAddKHR: an operand is any matrix value",
                     .quick = Coverage::values},
                    enumerate};

}  // namespace
}  // namespace coopcheck
