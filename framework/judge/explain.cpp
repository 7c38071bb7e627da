#include "framework/judge/explain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "framework/model/number_format.hpp"

namespace coopcheck {
namespace {

constexpr size_t examples_shown = 3;

std::vector<size_t> indices_of(const Grid<Grade>& grades, Grade wanted) {
  std::vector<size_t> indices;
  for (size_t i = 0; i < grades.values.size(); ++i) {
    if (grades.values[i] == wanted) indices.push_back(i);
  }
  return indices;
}

// "every row", "row 3" or "rows 1-4, 7".
std::string lines_in_words(std::string_view noun, const std::set<size_t>& lines, size_t total) {
  if (lines.size() == total) return fmt::format("every {}", noun);
  std::vector<std::string> runs;
  for (const size_t first : lines) {
    if (first > 0 && lines.contains(first - 1)) continue;
    size_t last = first;
    while (lines.contains(last + 1)) ++last;
    runs.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  constexpr size_t most_runs = 8;
  if (runs.size() > most_runs) {
    runs.resize(most_runs);
    runs.emplace_back("...");
  }
  return fmt::format("{}{} {}", noun, lines.size() == 1 ? "" : "s", fmt::join(runs, ", "));
}

std::string pattern_in_words(const std::vector<size_t>& indices, const Addresses& shape) {
  std::set<size_t> rows;
  std::set<size_t> columns;
  for (const size_t index : indices) {
    rows.insert(index / shape.columns);
    columns.insert(index % shape.columns);
  }
  return fmt::format("{}; {}", lines_in_words("row", rows, shape.rows),
                     lines_in_words("column", columns, shape.columns));
}

std::string element_name(const Check& check, size_t index) {
  return fmt::format("{}({},{})", check.label, index / check.addresses.columns, index % check.addresses.columns);
}

std::string example(const Check& check, size_t index, uint64_t bits, const Bounds& bounds) {
  const Matrix& ideal = check.expected.ideal;
  std::string text = fmt::format("{} = {}, expected {}", element_name(check, index), show(ideal.type, bits),
                                 show(ideal.type, ideal.bits.values[index]));
  if (!bounds.values.empty() && bounds.values[index].low < bounds.values[index].high) {
    text += fmt::format(", or from {:.9g} to {:.9g}", bounds.values[index].low, bounds.values[index].high);
  }
  return text;
}

// Exact data is mostly distinct, so a value that belongs in exactly one other place was moved from there.
std::string where_it_belongs(const Check& check, uint64_t bits) {
  const std::vector<uint64_t>& ideal = check.expected.ideal.bits.values;
  if (!check.expected.allowed.values.empty() || std::ranges::count(ideal, bits) != 1) return "";
  const auto index = static_cast<size_t>(std::ranges::find(ideal, bits) - ideal.begin());
  return fmt::format("; that value belongs at {}", element_name(check, index));
}

std::string shape_of_fault(const Buffer& buffer, const Check& check, const Grid<uint64_t>& actual,
                           const std::vector<size_t>& wrong) {
  const uint32_t size = bytes_of(check.expected.ideal.type);
  const auto all_wrong = [&](auto predicate) { return std::ranges::all_of(wrong, predicate); };
  if (all_wrong(
          [&](size_t i) { return actual.values[i] == read_bits(buffer.bytes, check.addresses.values[i], size); })) {
    // Floats have the same mark for both.
    return is_float(check.expected.ideal.type) ? "they were not written, or come from the NaN that pads an input"
                                               : "they were not written";
  }
  if (all_wrong([&](size_t i) { return actual.values[i] == 0; })) return "they are all zero";
  const Grid<uint64_t> flipped = transposed(actual);
  if (all_wrong([&](size_t i) { return grade(check.expected, i, flipped.values[i]) != Grade::wrong; })) {
    return "the matrix is transposed";
  }
  return "";
}

std::string region_in_words(const Buffer& buffer, size_t offset) {
  if (offset < buffer.range_in_frame())
    return fmt::format("{} bytes before its start", buffer.range_in_frame() - offset);
  const size_t inside = offset - buffer.range_in_frame();
  if (inside >= buffer.bytes.size()) return fmt::format("{} bytes past its end", inside - buffer.bytes.size());
  return fmt::format("at byte {}", inside);
}

}  // namespace

std::string explain_wrong_elements(const Buffer& buffer, const Check& check, const Grid<uint64_t>& actual,
                                   const Grid<Grade>& grades) {
  const std::vector<size_t> wrong = indices_of(grades, Grade::wrong);
  std::string text = fmt::format("{} of {} elements of {} differ: {}", wrong.size(), grades.values.size(), check.label,
                                 pattern_in_words(wrong, check.addresses));
  if (const std::string shape = shape_of_fault(buffer, check, actual, wrong); !shape.empty()) text += "; " + shape;
  for (const size_t index : std::span(wrong).first(std::min(wrong.size(), examples_shown))) {
    const uint64_t bits = actual.values[index];
    text += fmt::format("\n{}{}", example(check, index, bits, check.expected.allowed), where_it_belongs(check, bits));
  }
  if (check.expected.policy) text += "\nthe tolerance is coopcheck's policy, since Vulkan sets none";
  return text;
}

std::string explain_doubtful_elements(const Check& check, const Grid<uint64_t>& actual, const Grid<Grade>& grades) {
  const std::vector<size_t> doubtful = indices_of(grades, Grade::doubtful);
  const Expected& expected = check.expected;
  const std::string reason = expected.alternative_warning.empty()
                                 ? "are less precise than coopcheck's policy expects of this accumulator"
                                 : expected.alternative_warning;
  return fmt::format("{} of {} elements of {} {}: {}", doubtful.size(), grades.values.size(), check.label, reason,
                     example(check, doubtful[0], actual.values[doubtful[0]], expected.preferred));
}

std::string explain_stray_writes(const Buffer& buffer, std::span<const uint8_t> before,
                                 std::span<const uint8_t> after) {
  const auto first = static_cast<size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  size_t count = 0;
  for (size_t i = first; i < before.size(); ++i) count += before[i] != after[i] ? 1 : 0;
  return fmt::format("{} bytes of {} were written {}; the first is {}: 0x{:02x} became 0x{:02x}", count, buffer.name,
                     buffer.checks.empty() ? "although it is only read" : "outside the tile",
                     region_in_words(buffer, first), before[first], after[first]);
}

std::string picture_of(const Grid<Grade>& grades) {
  constexpr uint32_t longest_side = 128;
  const uint32_t height = ((grades.rows - 1) / longest_side) + 1;
  const uint32_t width = ((grades.columns - 1) / longest_side) + 1;
  std::vector<std::string> lines(((grades.rows - 1) / height) + 1,
                                 std::string(((grades.columns - 1) / width) + 1, '.'));
  for (const size_t index : indices_of(grades, Grade::wrong)) {
    lines[index / grades.columns / height][index % grades.columns / width] = '#';
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string element_table(const Check& check, std::span<const uint8_t> range) {
  constexpr std::array<std::string_view, 3> grade_names{"right", "doubtful", "wrong"};
  const Matrix& ideal = check.expected.ideal;
  std::string table;
  for (size_t i = 0; i < ideal.bits.values.size(); ++i) {
    const size_t address = check.addresses.values[i];
    if (address == nowhere) continue;
    std::string outcome = ",";
    if (!range.empty()) {
      const uint64_t bits = read_bits(range, address, bytes_of(ideal.type));
      outcome = fmt::format("{},{}", show(ideal.type, bits),
                            grade_names.at(static_cast<size_t>(grade(check.expected, i, bits))));
    }
    table += fmt::format("\"{}\",{},{},{},{},{}\n", check.label, i / ideal.columns(), i % ideal.columns(), address,
                         show(ideal.type, ideal.bits.values[i]), outcome);
  }
  return table;
}

}  // namespace coopcheck
