#include "cases/generated/named_program.hpp"

#include <fmt/format.h>

#include <ranges>

#include "cases/generated/contents.hpp"
#include "cases/generated/edits.hpp"
#include "cases/generated/generate.hpp"
#include "cases/generated/program_case.hpp"
#include "cases/generated/recipe.hpp"

namespace coopcheck::generator {
namespace {

// A distance is a digit, after a z for each 35 that it has beyond that.
constexpr std::string_view digits = "0123456789abcdefghijklmnopqrstuvwxy";

std::optional<NamedProgram> replayed(NamedProgram named, std::string_view edits) {
  size_t distance = 0;
  for (const char letter : edits) {
    if (letter == 'z') {
      distance += digits.size();
      continue;
    }
    if (digits.find(letter) == std::string_view::npos) return std::nullopt;
    named = edited(named, distance + digits.find(letter));
    if (!contents_of(named.program).well_formed) return std::nullopt;
    distance = 0;
  }
  return named;
}

uint64_t hash_of(const Program& program, const Listing& listing) {
  std::string text = listing.text;
  for (const Rewrite rewrite : program.respelling.rewrites) text += name_of(rewrite);
  return Random(text, program.subgroups).bits();
}

}  // namespace

uint64_t hash_of(const Program& program) { return hash_of(program, print(program)); }

NamedProgram program_from_seed(const Capabilities& device, const Entry& entry, uint64_t seed, const Recipe& recipe) {
  return {.entry = entry, .seed = seed, .program = generate(device, entry, seed, recipe)};
}

NamedProgram edited(const NamedProgram& named, size_t distance) {
  const size_t index = (named.cursor + distance) % edit_count(named.program);
  const std::string spelled = std::string(distance / digits.size(), 'z') + digits[distance % digits.size()];
  return {named.entry, named.seed, named.edits + spelled, index, edited(named.program, index)};
}

std::optional<NamedProgram> program_named(const Capabilities& device, std::string_view name) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(name, '/')) parts.emplace_back(part.begin(), part.end());
  if (parts.size() < 4) return std::nullopt;
  // Whatever else is wrong with the name, it will differ from the one that it gives.
  uint64_t seed = 0;
  const std::optional<Recipe> recipe = recipe_in(parts[2], seed);
  if (!recipe) return std::nullopt;
  const std::vector<Entry> entries = usable_entries(device, recipe->kind);
  const auto entry = std::ranges::find(entries, parts[1], [](const Entry& each) { return name_of(each); });
  if (entry == entries.end() || !suits(*recipe, *entry)) return std::nullopt;
  std::optional<NamedProgram> found;
  const auto is_named = [&](const Program& program) {
    found = replayed({.entry = *entry, .seed = seed, .program = program}, parts.size() > 4 ? parts[3] : "");
    if (found && case_of(device, *found).name != name) found.reset();
    return found.has_value();
  };
  if (!is_named(generate(device, *entry, seed, *recipe))) search_programs(device, *entry, seed, *recipe, is_named);
  if (found && !(is_valid(found->program, device) && device.features.has_all(contents_of(found->program).features))) {
    return std::nullopt;
  }
  return found;
}

Case case_of(const Capabilities& device, const NamedProgram& named) {
  const Program& program = named.program;
  const Listing listing = print(program);
  Params params{{"entry", named.entry}, {"seed", numbered(prefix_of(program.recipe), named.seed)}};
  if (!named.edits.empty()) params.emplace_back("edits", named.edits);
  params.emplace_back("hash", fmt::format("{:08x}", hash_of(program, listing) >> 32U));
  std::string name(family_name);
  for (const Param& param : params) name.append("/").append(param.text);
  return {.name = std::move(name),
          .params = std::move(params),
          .family = family_named(family_name),
          .pipeline = std::make_shared<const Pipeline>(pipeline_of(device, program, listing)),
          .prepare = [program](Random& random) { return dispatch_of(program, random); }};
}

}  // namespace coopcheck::generator
