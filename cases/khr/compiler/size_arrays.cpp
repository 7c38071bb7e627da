#include <fmt/format.h>

#include "cases/khr/compiler/forms.hpp"
#include "cases/khr/compiler/size.hpp"
#include "framework/model/cap.hpp"

namespace coopcheck {
namespace {

// The largest array that applications are known to declare: 32×32 matrices of 16×16 f32, in subgroups of 32. A GPU
// sets so much aside for every invocation that it can run at once, so a larger one could exhaust its memory.
constexpr size_t most_bytes_an_invocation = size_t{32} * 1024;

const Cap array_cap{
    "khr.size",
    "An array takes at most {} bytes of each invocation, and has at most 16 by 16 matrices on a software device.",
    {most_bytes_an_invocation},
    "A larger one could fairly exhaust a GPU's memory, or a software driver's time."};

constexpr uint32_t turns = 2;

// How the shader goes over the array.
struct Walk {
  std::string_view name;
  const char* loop;  // The attribute of its loops.
  uint32_t subgroups = 1;
  bool is_flat = false;
};

constexpr Walk unrolled{"unrolled", "[[unroll]]"};
constexpr Walk flat{"flat", "[[unroll]]", 1, true};
constexpr Walk looped{"looped", "[[dont_unroll]]"};
// Each subgroup takes every fourth row, and the driver decides what to unroll.
constexpr Walk dealt{"dealt", " ", 4};

struct Array {
  Walk walk;
  uint32_t rows = 0;
  uint32_t columns = 0;
  size_t others = 0;  // Entries beside the usual one.
  Tier tier = Tier::full;
};

constexpr std::array hardware_arrays{
    Array{unrolled, 4, 4, 4},
    Array{unrolled, 8, 8, 1},
    Array{unrolled, 16, 16},
    Array{unrolled, 1, 32, 1},
    Array{flat, 4, 8, 2, Tier::quick},
    Array{looped, 8, 8, 3},
    Array{looped, 16, 16, 2},
    Array{looped, 32, 32},
    Array{dealt, 8, 8, 2},

    Array{dealt, 32, 32, 1, Tier::quick},
};
constexpr std::array software_arrays{
    Array{unrolled, 2, 3},    Array{flat, 3, 2},  Array{looped, 4, 4, 1, Tier::quick},
    Array{looped, 16, 16, 1}, Array{dealt, 8, 2},
};

Dispatch array_dispatch(const Entry& entry, const Array& array, Random& random) {
  const ChainOperands operands(entry, array.rows + array.columns, turns, random);
  std::vector<Expected> results;
  for (uint32_t i = 0; i < array.rows; ++i) {
    for (uint32_t j = 0; j < array.columns; ++j) results.push_back(operands.sum(i + j, {{i, j}, {i + 1, j + 1}}));
  }
  return {.buffers = operands.buffers_with(std::move(results)), .push_constants = words({turns})};
}

void add_array(const Capabilities& device, const Cases& cases, const Array& array) {
  std::vector<Entry> entries = chainable(distinct_entries(device), turns);
  std::erase_if(entries, [&](const Entry& entry) {
    const size_t bytes = size_t{array.rows} * array.columns * entry.c_type().bytes();
    return entry.scope != Scope::subgroup || bytes > most_bytes_an_invocation * device.limits.subgroup_size;
  });
  const std::string size = fmt::format("array{}x{}", array.rows, array.columns);
  const Cases of_form = cases.with({{"size", size}, {"form", array.walk.name}}, array.tier);
  for (const auto& [entry, tier] : usual_and_others(of_form, size + array.walk.loop, entries, array.others)) {
    Pipeline pipeline = entry_pipeline(device, "khr/size/array.comp", entry);
    hold_instances(pipeline, device, entry.scope, array.walk.subgroups);
    pipeline.define("ROWS", array.rows).define("COLUMNS", array.columns).define("LOOP", array.walk.loop);
    if (array.walk.is_flat) pipeline.define("FLAT");
    // Each multiply of an unrolled walk is spelled out.
    const double weight = array.walk.name == unrolled.name ? array.rows * array.columns / 16.0 : 1;
    of_form.weighing(weight).add({{"entry", entry}}, pipeline, std::bind_front(array_dispatch, entry, array), tier);
  }
}

}  // namespace

void add_accumulator_arrays(const Capabilities& device, const Cases& cases) {
  for (const Array& array : hardware_arrays) {
    if (!device.identity.is_software()) add_array(device, cases, array);
  }
  for (const Array& array : software_arrays) {
    if (device.identity.is_software()) add_array(device, cases, array);
  }
}

}  // namespace coopcheck
