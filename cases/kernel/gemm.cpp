// A plain tiled GEMM on every entry, with ragged sizes, padded strides, transposed operands and batches.
#include <fmt/format.h>

#include <cmath>

#include "cases/kernel/operands.hpp"
#include "cases/support/family.hpp"
#include "framework/model/cap.hpp"
#include "reference/product.hpp"

namespace coopcheck::kernel_gemm {
namespace {

// Only `aligned` lets the whole tiles of any matrix move directly. With `odd`, hardly any can.
enum class Padding : uint8_t { tight, odd, aligned };
constexpr std::array paddings{Padding::tight, Padding::odd, Padding::aligned};

struct Problem {
  Sizes sizes;
  Padding padding = Padding::aligned;
  uint32_t transposes = 0;  // Bit 0 is for A, bit 1 for B, and bit 2 for both C and the result.
  uint32_t batches = 1;

  [[nodiscard]] Layout layout(uint32_t bit) const { return layouts[(transposes >> bit) & 1U]; }
};
constexpr uint32_t transpose_choices = 8;

Params params_of(const Problem& problem) {
  constexpr std::array<std::string_view, 3> padding_names{"tight", "odd", "aligned"};
  return {{"problem", problem.sizes},
          {"layouts",
           fmt::format("{}_{}_{}", name_of(problem.layout(0)), name_of(problem.layout(1)), name_of(problem.layout(2)))},
          {"padding", padding_names[static_cast<size_t>(problem.padding)]},
          {"batches", numbered("batch", problem.batches)}};
}

Batched place(const MatrixType& whole, Layout layout, Padding padding) {
  size_t gap = 0;
  size_t line = line_bytes(whole, layout);
  if (padding == Padding::odd) gap = 3 * bytes_of(whole.component);
  if (padding == Padding::aligned) {
    gap = 16;
    line = round_up(line, 16);
  }
  return {{layout, gap, line + gap}, (line_count(whole, layout) * (line + gap)) + gap};
}

using Draw = Multiply (*)(const Entry&, Random&);

Dispatch dispatch_of(const Entry& entry, const Problem& problem, Draw draw, Random& random) {
  const Entry whole = resized(entry, problem.sizes);
  const std::array types{whole.a_type(), whole.b_type(), whole.c_type(), whole.result_type()};
  std::array<Batched, 4> places;
  std::vector<uint64_t> constants{whole.m, whole.n, whole.k};
  for (uint32_t i = 0; i < types.size(); ++i) {
    places[i] = place(types[i], problem.layout(std::min(i, 2U)), problem.padding);
    const auto& [first, batch_stride] = places[i];
    const size_t size = bytes_of(types[i].component);
    constants.insert(constants.end(), {first.offset / size, first.stride / size, batch_stride / size,
                                       static_cast<uint64_t>(first.layout)});
  }

  Dispatch dispatch{.buffers = {{.name = "a"}, {.name = "b"}, {.name = "c"}, {.name = "r"}},
                    .push_constants = words(constants),
                    .workgroups = {tiles_in(whole.n, entry.n), tiles_in(whole.m, entry.m), problem.batches}};
  for (uint32_t batch = 0; batch < problem.batches; ++batch) {
    Multiply data = draw_until_nonzero([&] { return draw(whole, random); });
    const auto addresses = [&](size_t i) { return addresses_of(types[i], places[i].batch(batch)); };
    put(dispatch.buffers[0], data.a, addresses(0));
    put(dispatch.buffers[1], data.b, addresses(1));
    put(dispatch.buffers[2], data.c, addresses(2));
    expect(dispatch.buffers[3], numbered("r", batch), std::move(data.result), addresses(3));
  }
  return dispatch;
}

// Each row of A and column of B keeps to one sign, so each sum moves one way only, and saturating after every tile of
// K gives what saturating once would. c starts so near the limit that some sums reach it and some stop short.
Multiply saturating_multiply(const Entry& entry, Random& random) {
  Multiply data = structure_multiply(entry, random);
  const auto one_sign_a_row = [&](const Matrix& matrix) {
    const bool may_be_negative = is_signed_integer(matrix.type) && is_signed_integer(entry.result);
    Reals values = decode(matrix);
    for (uint32_t row = 0; row < values.rows; ++row) {
      const double sign = may_be_negative ? random.either_sign(1) : 1;
      for (uint32_t column = 0; column < values.columns; ++column) {
        values(row, column) = sign * std::min(std::abs(values(row, column)), largest(matrix.type));
      }
    }
    return encode(matrix.type, values);
  };
  data.a = one_sign_a_row(data.a);
  data.b = transposed(one_sign_a_row(transposed(data.b)));
  const Matrix sums = integer_multiply_add(entry, data.a, data.b, {entry.c, {entry.m, entry.n}});
  data.c = encode(entry.c, map_grid(decode(sums), [&](double sum) {
                    const double headroom = std::trunc(2 * random.fraction() * sum);
                    return (sum < 0 ? lowest(entry.c) : largest(entry.c)) - headroom;
                  }));
  data.result = exactly(integer_multiply_add(entry, data.a, data.b, data.c));
  return data;
}

// SPIR-V defines no multiply that mixes floats with integers, or that saturates floats.
bool is_defined(const Entry& entry) {
  const bool floats = is_float(entry.result);
  return is_float(entry.a) == floats && is_float(entry.b) == floats && is_float(entry.c) == floats &&
         !(floats && entry.saturating);
}

const Cap problem_cap{"kernel.gemm",
                      "If an entry's tiles do not fit in shared memory, it runs only whole, aligned tiles. A "
                      "problem is left out if its K is so long that not every term could count.",
                      {},
                      "Ragged tiles are staged there, and structure data must keep its sums exact."};

bool can_stage(const Capabilities& device, const Entry& entry) {
  const auto bytes = [](const MatrixType& type) { return round_up(plain_placement(type, 1).offset, 16); };
  const size_t c_bytes = entry.c == entry.result ? 0 : bytes(entry.c_type());
  return bytes(entry.a_type()) + bytes(entry.b_type()) + c_bytes + bytes(entry.result_type()) <=
         shared_memory_for(device, entry.scope);
}

// Whether every tile is whole and aligned.
bool needs_no_staging(const Entry& entry, const Problem& problem) {
  return problem.sizes.m % entry.m == 0 && problem.sizes.n % entry.n == 0 && problem.sizes.k % entry.k == 0 &&
         entry.m % 16 == 0 && entry.n % 16 == 0 && entry.k % 16 == 0 && problem.padding != Padding::odd;
}

Pipeline pipeline_of(const Capabilities& device, const Entry& entry) {
  Pipeline pipeline = entry_pipeline(device, "kernel/gemm.comp", entry);
  pipeline.define("A_BYTES", bytes_of(entry.a)).define("B_BYTES", bytes_of(entry.b));
  pipeline.define("C_BYTES", bytes_of(entry.c)).define("R_BYTES", bytes_of(entry.result));
  if (can_stage(device, entry)) pipeline.define("STAGING");
  if (entry.c != entry.result && is_float(entry.c)) {
    pipeline.define("R_TO_C_OPCODE", conversion_opcode(entry.result, entry.c));
  } else if (entry.c != entry.result) {
    pipeline.define("SUM_STEPS");
  }
  return pipeline;
}

void enumerate_entry(const Capabilities& device, const Entry& entry, Cases& cases) {
  Pipeline pipeline = pipeline_of(device, entry);
  const auto add = [&](const char* kind, const Problem& problem, Tier tier, Draw draw = structure_multiply) {
    if (!has_structure_data(resized(entry, problem.sizes))) return;
    if (!can_stage(device, entry) && !needs_no_staging(entry, problem)) return;
    const auto prepare = [=](Random& random) { return dispatch_of(entry, problem, draw, random); };
    cases.with({{"entry", entry}, {"sweep", kind}}).add(params_of(problem), pipeline, prepare, tier);
  };
  const uint32_t m = entry.m;
  const uint32_t n = entry.n;
  const uint32_t k = entry.k;

  for (const SweepPoint& at : tile_sweep(entry)) {
    add("edges", {at.sizes, paddings[at.third], at.turn % transpose_choices}, at.tier);
  }
  for (uint32_t transposes = 0; transposes < transpose_choices; ++transposes) {
    // These two move every operand directly in both layouts.
    const Tier tier = transposes == 2 || transposes == 5 ? Tier::quick : Tier::full;
    add("layouts", {{m, n, 2 * k}, Padding::aligned, transposes}, tier);
    for (const Padding padding : paddings) add("layouts", {{m + 1, n + 1, k + 1}, padding, transposes}, Tier::full);
  }
  add("batches", {{m, n + 1, k}, Padding::aligned, 2, 2}, Tier::quick);
  add("batches", {{m, n, k}, Padding::tight, 5, 3}, Tier::full);
  add("batches", {{m + 1, 1, k + 1}, Padding::odd, 4, 3}, Tier::full);
  add("grid", {{(2 * m) + 1, (3 * n) + 1, (2 * k) + 1}}, Tier::full);
  add("long", {{m, n, (32 * k) + 1}}, Tier::full);
  if (has_precision_data(entry)) add("dense", {{m, n, k}}, Tier::quick, precision_multiply);
  if (entry.saturating && entry.c == entry.result) {
    add("saturate", {{m + 1, n, (2 * k) + 1}}, Tier::quick, saturating_multiply);
  }

  // An unrolled loop has a path for each remainder of its count.
  pipeline.define("MAY_UNROLL");
  for (const uint32_t steps : {1U, 2U, 3U, 4U, 7U, 9U}) add("unrolled", {{m, n, steps * k}}, Tier::full);
}

void enumerate(const Capabilities& device, Cases& cases) {
  for (const Entry& entry : distinct_entries(device)) {
    if (is_defined(entry)) enumerate_entry(device, entry, cases);
  }
}

const Family family{"kernel.gemm",
                    {.rule = "khr.mul_add.product khr.mul_add.float_bounds[entry!=s*|u*] "
                             "khr.mul_add.saturate[sweep=saturate] khr.load.address khr.store.address",
                     .quick = Coverage::values,
                     .lean = true,
                     .slow = true},
                    enumerate};

}  // namespace
}  // namespace coopcheck::kernel_gemm
