#include "cases/generated/named_program.hpp"

#include <fmt/format.h>

#include <ranges>

#include "cases/generated/contents.hpp"
#include "cases/generated/edits.hpp"
#include "cases/generated/evaluate.hpp"
#include "cases/generated/generate.hpp"
#include "cases/generated/memory.hpp"
#include "cases/generated/recipe.hpp"
#include "cases/support/family.hpp"

namespace coopcheck::generator {
namespace {

// A distance is a digit, after a z for each 35 that it has beyond that.
constexpr std::string_view digits = "0123456789abcdefghijklmnopqrstuvwxy";

Buffer random_input(const Program& program, Random& random) {
  Buffer buffer{.name = "in", .bytes = Bytes(input_offset(program, program.types.size()))};
  for (size_t index = 0; index < program.types.size(); ++index) {
    const MatrixType& type = program.types[index].matrix;
    const uint32_t size = bytes_of(type.component);
    const auto peak = static_cast<int64_t>(input_peak(type));
    const size_t start = input_offset(program, index);
    for (size_t offset = start; offset < start + room_for(type); offset += size) {
      // Never zero, so that every term counts.
      const auto magnitude = static_cast<double>(random.between(1, peak));
      const double value = lowest(type.component) < 0 ? random.either_sign(magnitude) : magnitude;
      write_bits(buffer.bytes, offset, size, encode(type.component, value));
    }
  }
  return buffer;
}

std::vector<uint64_t> values_from(const Listing& listing, Source source) {
  const auto found = listing.values.find(source);
  if (found == listing.values.end()) return {0};
  return {found->second.begin(), found->second.end()};
}

// What gathers and scatters lines.
Buffer line_table(const Program& program) {
  std::vector<uint64_t> lines;
  for (const Type& type : program.types) {
    while (lines.size() < std::max(type.matrix.rows, type.matrix.columns)) {
      lines.push_back(indexed_line(static_cast<uint32_t>(lines.size())));
    }
  }
  return uniform_buffer("table", lines);
}

Dispatch dispatch_of(const Program& program, Random& random) {
  Buffer in = random_input(program, random);
  Buffer out = canvas("out", first_output_offset);
  expect(out, "started", exactly({Component::u32, {1, 1, 1}}), {1, 1, 0});
  for (const Stored& stored : evaluate(program, &in.bytes).stores) {
    const MatrixType& type = stored.value.type;
    const std::string label = fmt::format("subgroup{}_out{}", stored.subgroup, stored.place.offset);
    expect(out, label, expectation(corner_of(stored.value, stored.window.rows, stored.window.columns)),
           addresses_in(type, stored.place, stored.window));
  }
  // Every array that the shader sees in this buffer ends with a whole element.
  out.bytes.resize(round_up(out.bytes.size(), 16), out.bytes.back());
  const Listing listing = print(program);
  Dispatch dispatch{.buffers = buffers(std::move(in), std::move(out),
                                       uniform_buffer("storage", values_from(listing, Source::storage_buffer)),
                                       uniform_buffer("uniform", values_from(listing, Source::uniform_buffer))),
                    .push_constants = words(values_from(listing, Source::push_constant))};
  if (!program.tiles.empty()) dispatch.buffers.push_back(line_table(program));
  return dispatch;
}

std::map<std::string, std::string> macros_of(const Capabilities& device, const Program& program) {
  // If the size is specialized, this is its default.
  const uint32_t subgroup_size = program.specializes_workgroup ? 1 : device.limits.subgroup_size;
  std::map<std::string, std::string> macros{{"WORKGROUP_SIZE", std::to_string(program.subgroups * subgroup_size)}};
  for (const uint32_t index : contents_of(program).types) {
    constexpr std::array<std::string_view, 3> uses{"A", "B", "Accumulator"};
    const MatrixType& type = program.types[index].matrix;
    macros[name_of(type)] =
        fmt::format("coopmat<{}, gl_ScopeSubgroup, {}, {}, gl_MatrixUse{}>", glsl_scalar(type.component), type.rows,
                    type.columns, uses.at(static_cast<size_t>(type.use)));
  }
  return macros;
}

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
  return Random(listing.text, program.subgroups).bits();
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
  const std::vector<Entry> entries = usable_entries(device);
  const auto entry = std::ranges::find(entries, parts[1], [](const Entry& each) { return name_of(each); });
  if (entry == entries.end()) return std::nullopt;
  // Whatever else is wrong with the name, it will differ from the one that it gives.
  uint64_t seed = 0;
  const std::optional<Recipe> recipe = recipe_in(parts[2], seed);
  if (!recipe || !suits(*recipe, *entry)) return std::nullopt;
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
  const Contents found = contents_of(program);
  Pipeline pipeline = compute_pipeline(device, "khr/generated.comp", program.subgroups);
  pipeline.defines = macros_of(device, program);
  pipeline.define("PROGRAM", listing.text).require(found.features);
  for (const uint32_t type : found.types) pipeline.require(matrix_features(program.types[type].matrix.component));
  if (listing.values.contains(Source::specialization)) {
    uint32_t id = 0;
    for (const uint32_t value : listing.values.at(Source::specialization)) pipeline.specialize(id++, value);
  }
  for (const auto& [id, value] : listing.constants) pipeline.specialize(id, value);
  if (program.specializes_workgroup)
    pipeline.specialize(workgroup_size_id, program.subgroups * device.limits.subgroup_size);
  Params params{{"entry", named.entry}, {"seed", numbered(prefix_of(program.recipe), named.seed)}};
  if (!named.edits.empty()) params.emplace_back("edits", named.edits);
  params.emplace_back("hash", fmt::format("{:08x}", hash_of(program, listing) >> 32U));
  std::string name(family_name);
  for (const Param& param : params) name.append("/").append(param.text);
  return {.name = std::move(name),
          .params = std::move(params),
          .family = family_named(family_name),
          .pipeline = std::make_shared<const Pipeline>(std::move(pipeline)),
          .prepare = [program](Random& random) { return dispatch_of(program, random); }};
}

}  // namespace coopcheck::generator
