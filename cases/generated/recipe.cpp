#include "cases/generated/recipe.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <charconv>
#include <ranges>

#include "cases/generated/draw.hpp"
#include "cases/generated/generate.hpp"
#include "cases/generated/large.hpp"
#include "framework/model/cap.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck::generator {
namespace {

struct Row {
  Kind kind;
  std::string_view name;
  std::string_view prefix;
  uint32_t weight;  // In a campaign. Large programs are few, since each costs as much as several others.
};
// In the order of the enumeration.
constexpr std::array<Row, 7> rows{{{Kind::plain, "plain", "seed", 12},
                                   {Kind::shaped, "shaped", "shaped", 9},
                                   {Kind::staged, "staged", "staged", 9},
                                   {Kind::respelled, "respelled", "respelled", 8},
                                   {Kind::wide, "wide", "wide", 8},
                                   {Kind::array, "array", "array", 1},
                                   {Kind::chain, "chain", "chain", 1}}};

constexpr uint32_t longest_array = 1024;
constexpr uint32_t longest_chain = 256;
// As much as 32 x 32 accumulators of 16 x 16 floats. With more, a device could fairly run out of private memory.
constexpr size_t most_accumulator_bytes = 1U << 20U;

const Cap size_cap{
    "khr.generated",
    "An array has at most {} accumulators and {} bytes, and a chain {} multiplies. A software device gets 16 and 8.",
    {longest_array, most_accumulator_bytes, longest_chain},
    "More could fairly exhaust a GPU's private memory, or a software driver's time."};
const Cap construct_cap{"khr.generated",
                        "Programs leave out 64-bit types, shapes that are no powers of two, and entries whose C and "
                        "result differ.",
                        {},
                        "Hand-written families have those, and the generator's evaluator does not model them."};

// Takes it off the front.
template <class T>
void take_number(std::string_view& text, T& number) {
  const char* const start = std::to_address(text.begin());
  text.remove_prefix(std::from_chars(start, std::to_address(text.end()), number).ptr - start);
}

}  // namespace

std::string prefix_of(const Recipe& recipe) {
  const std::string_view prefix = rows.at(static_cast<size_t>(recipe.kind)).prefix;
  return is_large(recipe.kind) ? fmt::format("{}{}_", prefix, recipe.size) : std::string(prefix);
}

std::optional<Recipe> recipe_in(std::string_view text, uint64_t& seed) {
  for (const Row& row : rows) {
    if (!text.starts_with(row.prefix)) continue;
    text.remove_prefix(row.prefix.size());
    Recipe recipe{row.kind};
    if (is_large(row.kind)) take_number(text, recipe.size);
    if (text.starts_with('_')) text.remove_prefix(1);
    take_number(text, seed);
    return recipe;
  }
  return std::nullopt;
}

std::vector<Kind> kinds_named(const std::vector<std::string>& names) {
  std::vector<Kind> kinds;
  for (const std::string& name : names) {
    if (std::ranges::count(rows, name, &Row::name) == 0) {
      throw UsageError(fmt::format("'{}' is no recipe; there are {}", name,
                                   fmt::join(std::views::transform(rows, &Row::name), ", ")));
    }
    kinds.push_back(std::ranges::find(rows, name, &Row::name)->kind);
  }
  return kinds;
}

// A software driver's compile time grows steeply with them, and it runs the small recipes too.
uint32_t most_multiplies(const Recipe& recipe) {
  if (is_large(recipe.kind)) return 2 * recipe.size;
  return recipe.kind == Kind::plain ? 3 : 4;
}

// Keeps a program brief on any device.
uint32_t most_steps(const Recipe& recipe) { return 400 + (64 * recipe.size); }

std::vector<uint32_t> sizes_for(const Capabilities& device, Kind kind) {
  using Sizes = std::vector<uint32_t>;
  if (kind == Kind::array) return device.identity.is_software() ? Sizes{16} : Sizes{64, 256, longest_array};
  if (kind == Kind::chain) return device.identity.is_software() ? Sizes{8} : Sizes{16, 64, longest_chain};
  return {0};
}

bool suits(const Recipe& recipe, const Entry& entry) {
  if (!is_large(recipe.kind)) return true;
  const bool is_size = std::has_single_bit(recipe.size) && recipe.size >= 8 &&
                       recipe.size <= (recipe.kind == Kind::array ? longest_array : longest_chain);
  const size_t bytes = size_t{recipe.size} * entry.m * entry.n * bytes_of(entry.c);
  // A smaller matrix has too little room in the input for a row of different operands.
  return is_size && bytes <= most_accumulator_bytes && std::min({entry.m, entry.n, entry.k}) >= 4 &&
         longest_sum(entry, 1) == 1;
}

Recipe drawn_recipe(const Capabilities& device, const Entry& entry, uint64_t seed, const std::vector<Kind>& kinds) {
  Random random("recipe", seed);
  const auto weighted = [&](bool takes_respelled) {
    std::vector<Kind> all;
    for (const Row& row : rows) {
      if (is_respelled(row.kind) && !takes_respelled) continue;
      if (kinds.empty() || std::ranges::count(kinds, row.kind) > 0) all.insert(all.end(), row.weight, row.kind);
    }
    return all;
  };
  // A draw of their own, so that every other seed keeps its recipe.
  Random first("respelled", seed);
  if (const Kind kind = pick(first, weighted(true)); is_respelled(kind))
    return {usable_entries(device, kind).empty() ? Kind::respelled : kind};
  const Kind kind = pick(random, weighted(false));
  Recipe recipe;
  // Each size is a quarter as likely as the one before, so that all take about the same time.
  for (const uint32_t size : sizes_for(device, kind)) {
    if (suits({kind, size}, entry)) recipe = {kind, size};
    if (random.below(4) != 0) break;
  }
  return recipe;
}

}  // namespace coopcheck::generator
