#include "cases/kernel/tiling.hpp"

#include <bit>

#include "reference/product.hpp"

namespace coopcheck {
namespace {

// Between the rows of a staged operand.
constexpr uint32_t padding_bytes = 16;

// Whether every multiple of a row, with or without that padding, is aligned for the matrix.
bool has_regular_rows(const MatrixType& type) {
  const size_t bytes = line_bytes(type, Layout::row_major);
  return bytes == 8 || bytes % 16 == 0;
}

bool suits(const Word& word, const Entry& entry) {
  const auto can_be_typed = [](Component type) { return has_arithmetic(type) && bytes_of(type) <= 4; };
  if (word.source == Word::Source::f32 && (entry.a != Component::f16 || entry.b != Component::f16)) return false;
  if (word.typed_lanes != 0 && !(can_be_typed(entry.a) && can_be_typed(entry.b))) return false;
  return word.lanes(entry) != 0 && entry.k % word.lanes(entry) == 0;
}

bool can_tile(const Entry& entry) {
  return entry.scope == Scope::subgroup && bytes_of(entry.a) == bytes_of(entry.b) && has_regular_rows(entry.a_type()) &&
         entry.result_type().bytes() % 16 == 0 && lines_may_abut(entry.result_type(), Layout::row_major) &&
         (entry.c == entry.result || has_arithmetic(entry.result));
}

size_t shared_bytes(const Tiling& tiling) {
  const Staging& staging = tiling.staging;
  const size_t row = (tiling.depth() * bytes_of(staging.entry.a)) + padding_bytes;
  const size_t operands = (tiling.schedule.double_buffer ? 2 : 1) * row * (staging.tokens() + staging.rows());
  const size_t row_list = round_up(4 * size_t{staging.tokens()}, 16);  // Of kernel.experts.
  return operands + (size_t{staging.subgroups} * staging.entry.result_type().bytes()) + row_list;
}

void define_word(Pipeline& pipeline, const Tiling& tiling, const std::string& prefix, Component type) {
  const Word& word = tiling.word;
  const std::string staged =
      word.typed_lanes != 0 ? glsl_vector(type, word.typed_lanes) : glsl_vector(Component::u32, word.packed_bytes / 4);
  const std::array sources{staged, glsl_scalar(type), glsl_vector(Component::f32, std::min(tiling.lanes(), 4U))};
  pipeline.define(prefix + "_WORD", staged).define(prefix + "_SOURCE", sources.at(static_cast<size_t>(word.source)));
}

// The components in one element of an operand's buffer.
uint32_t source_lanes(const Tiling& tiling) {
  return tiling.word.source == Word::Source::components ? 1 : tiling.lanes();
}

}  // namespace

std::optional<Tiling> Tiling::fitted(const Capabilities& device, const Entry& entry) const {
  if (!can_tile(entry) || !suits(word, entry)) return std::nullopt;
  Tiling tiling = *this;
  Staging& size = tiling.staging;
  size = device.identity.is_software() ? Staging{entry, 2, 1} : Staging{entry, most_subgroups, most_accumulators};
  size.subgroups = std::clamp(std::bit_floor(max_subgroups(device)), 1U, size.subgroups);
  while (shared_bytes(tiling) > shared_memory_for(device, Scope::subgroup)) {
    if (size.subgroups * size.accumulators == 1) return std::nullopt;
    size.halve();
  }
  return tiling;
}

Pipeline Tiling::pipeline(const Capabilities& device, std::string shader) const {
  Pipeline made = compute_pipeline(device, std::move(shader), staging.subgroups);
  define_entry(made, entry());
  define_word(made, *this, "A", entry().a);
  define_word(made, *this, "B", entry().b);
  made.define("LANES", lanes()).define("PADDING", padding_bytes / (lanes() * bytes_of(entry().a)));
  made.define("INNER_LOOP", device.identity.is_software() ? "[[dont_unroll]]" : "[[unroll]]");
  if (word.source == Word::Source::components) made.define("FROM_COMPONENTS");
  if (word.source == Word::Source::f32 && word.packed_bytes != 0) made.define("PACK_HALVES");
  if (specialized) {
    made.define("SPECIALIZED").specialize(0, staging.subgroups).specialize(1, staging.accumulators);
    return made.specialize(2, schedule.prefetch ? 1 : 0).specialize(3, schedule.double_buffer ? 1 : 0);
  }
  made.define("BANDS", staging.subgroups).define("ACCUMULATORS", staging.accumulators);
  return made.define("PREFETCH", schedule.prefetch ? "true" : "false")
      .define("DOUBLE_BUFFER", schedule.double_buffer ? "true" : "false");
}

std::vector<TiledCases> tiled_cases(const Capabilities& device, const Cases& cases, const Tiling& wanted,
                                    std::vector<Entry> entries, size_t others, Component operand) {
  std::erase_if(entries, [&](const Entry& entry) { return !wanted.fitted(device, entry); });
  std::string salt(cases.family().name);
  for (const Param& param : cases.params()) salt += param.text;
  std::vector<TiledCases> list;
  for (const auto& [entry, tier] : usual_and_others(cases, salt, entries, others, operand)) {
    if (const auto tiling = wanted.fitted(device, entry)) {
      list.push_back({*tiling, cases.with({{"entry", entry}, {"tile", tiling->staging}}, tier)});
    }
  }
  return list;
}

std::vector<SweepPoint> ragged_sweep(const Tiling& tiling) {
  const uint32_t m = tiling.staging.tokens();
  const uint32_t n = tiling.staging.rows();
  const uint32_t k = tiling.depth();
  const uint32_t least = source_lanes(tiling);
  std::vector<SweepPoint> points{{{(m / 2) + 1, n, 4 * k}, Tier::quick}, {{m + 1, n + 1, (2 * k) + least}, Tier::quick},
                                 {{1, n + 2, least}, Tier::quick},       {{m, n, k}},
                                 {{m + 3, 1, (2 * k) - least}},          {{2, (2 * n) + 3, (5 * k) - least}}};
  std::erase_if(points, [&](const SweepPoint& at) { return !has_structure_data(resized(tiling.entry(), at.sizes)); });
  return points;
}

Expected structure_product(const Entry& entry, const Matrix& a, const Matrix& b, const Matrix& c) {
  if (is_integer(entry.result)) return exactly(integer_multiply_add(entry, a, b, c));
  return structure_bound(multiply_add(a, b, c), narrowest_accumulator(entry), entry.result, structure_unit);
}

Expected structure_product(const Entry& entry, const Matrix& a, const Matrix& b) {
  return structure_product(entry, a, b, {entry.c, {a.rows(), b.columns()}});
}

Multiply draw_product(const Entry& entry, const Sizes& sizes, Random& random) {
  return draw_until_nonzero([&] {
    Multiply data = structure_multiply(resized(entry, sizes), random);
    data.result = structure_product(entry, data.a, data.b);
    return data;
  });
}

Expected rearranged(const Expected& source, const Grid<size_t>& from) {
  const auto moved = [&](const auto& grid) { return map_grid(from, [&](size_t at) { return grid.values.at(at); }); };
  return {.ideal = {source.ideal.type, moved(source.ideal.bits)},
          .allowed = source.allowed.values.empty() ? Bounds{} : moved(source.allowed),
          .policy = source.policy,
          .structure = source.structure};
}

Buffer operand_rows(const Tiling& tiling, std::string name, const Matrix& rows) {
  const Component type = tiling.word.source == Word::Source::f32 ? Component::f32 : rows.type;
  const size_t stride = size_t{rows.columns() + source_lanes(tiling)} * bytes_of(type);
  const Addresses addresses = addresses_of(type, rows.rows(), rows.columns(), {.stride = stride});
  if (type == rows.type) return input(std::move(name), rows, addresses);
  return input(std::move(name), encode(type, decode(rows)), addresses);
}

Dispatch tiled_dispatch(const Tiling& tiling, const Sizes& sizes, Multiply data, const std::vector<uint64_t>& more) {
  std::vector<uint64_t> constants{sizes.m, sizes.n, sizes.k / source_lanes(tiling)};
  constants.insert(constants.end(), more.begin(), more.end());
  const Matrix& ideal = data.result.ideal;
  Addresses places = packed_addresses(ideal.type, ideal.rows(), ideal.columns());
  return {.buffers = buffers(operand_rows(tiling, "a", data.a), operand_rows(tiling, "b", transposed(data.b)),
                             output("r", std::move(data.result), std::move(places))),
          .push_constants = words(constants),
          .workgroups = tiling.staging.workgroups(sizes)};
}

}  // namespace coopcheck
