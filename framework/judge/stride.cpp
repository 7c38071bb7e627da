#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "framework/judge/explain.hpp"

namespace coopcheck {
namespace {

// A matrix's rows or its columns, each as the bytes that it takes in memory.
using Lines = std::vector<std::string>;

std::string_view as_text(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Lines rows_of(const Grid<uint64_t>& bits, uint32_t size) {
  Lines lines(bits.rows);
  for (size_t i = 0; i < bits.values.size(); ++i) {
    lines[i / bits.columns].append(reinterpret_cast<const char*>(&bits.values[i]), size);
  }
  return lines;
}

// The stride at which `lines` lie from the start of `memory`. Those that would pass its end cannot be known.
std::optional<size_t> stride_of(const Lines& lines, std::string_view memory) {
  constexpr size_t most_tries = 4096;
  const size_t length = lines[0].size();
  size_t stride = memory.find(lines[1]);
  for (size_t tries = 0; stride != std::string_view::npos && tries < most_tries; ++tries) {
    const auto is_inside = [&](size_t line) {
      return line < lines.size() && (line * stride) + length <= memory.size();
    };
    size_t line = 0;
    while (is_inside(line) && memory.substr(line * stride, length) == lines[line]) ++line;
    if (!is_inside(line) && line >= std::min<size_t>(3, lines.size())) return stride;
    stride = memory.find(lines[1], stride + 1);
  }
  return std::nullopt;
}

std::string strides_in_words(size_t used, size_t right, uint32_t size) {
  if (used % size != 0 || right % size != 0) return fmt::format("a stride of {} bytes, not {}", used, right);
  return fmt::format("a stride of {} elements, not {}", used / size, right / size);
}

// For matrices whose rows are the lines. A stride has no effect on the first line, which so shows where they start.
std::string explain_rows(const Dispatch& dispatch, const Addresses& addresses, const Matrix& right,
                         const Grid<uint64_t>& actual, std::span<const uint8_t> written) {
  const uint32_t size = bytes_of(right.type);
  const Lines wanted = rows_of(right.bits, size);
  const Lines got = rows_of(actual, size);
  if (wanted.size() < 2 || wanted[0] != got[0]) return "";

  const size_t start = addresses(0, 0);
  if (start < addresses(1, 0) && addresses(1, 0) != nowhere && wanted[0] != wanted[1]) {
    const auto used = stride_of(wanted, as_text(written.subspan(start)));
    const size_t stride = addresses(1, 0) - start;
    if (used && *used != stride) return "the matrix was stored with " + strides_in_words(*used, stride, size);
  }
  for (const Buffer& input : dispatch.buffers) {
    const std::string_view memory = as_text(input.bytes);
    const size_t first = memory.find(wanted[0]);
    if (first == std::string_view::npos) continue;
    const auto stride = stride_of(wanted, memory.substr(first));
    const auto used = stride_of(got, memory.substr(first));
    if (stride && used && *used != *stride) {
      return fmt::format("the matrix was loaded from {} with {}", input.name, strides_in_words(*used, *stride, size));
    }
  }
  return "";
}

}  // namespace

std::string explain_stride(const Dispatch& dispatch, const Check& check, const Grid<uint64_t>& actual,
                           std::span<const uint8_t> written) {
  const Matrix& right = check.expected.ideal;
  std::string by_rows = explain_rows(dispatch, check.addresses, right, actual, written);
  if (!by_rows.empty()) return by_rows;
  return explain_rows(dispatch, transposed(check.addresses), transposed(right), transposed(actual), written);
}

}  // namespace coopcheck
