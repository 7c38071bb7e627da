#include "cli/check/user_data.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "framework/files/text_file.hpp"
#include "framework/model/dispatch.hpp"
#include "framework/model/number_format.hpp"
#include "framework/shader/user_module.hpp"

namespace coopcheck {
namespace {

uint64_t random_bits(Component type, Random& random) {
  if (is_float(type)) return encode(type, (2 * random.fraction()) - 1);
  return static_cast<uint64_t>(random.between(0, 255) - (is_signed_integer(type) ? 128 : 0)) & bit_mask(type);
}

// The array in a file of NumPy's. That has no bf16 or fp8, so those come as any other type of their size but a float.
std::string_view npy_array(std::string_view content, Component type, const std::string& path) {
  const auto refuse = [&](std::string_view why) { return UsageError(fmt::format("{}: {}", path, why)); };
  if (content.size() < 12) throw refuse("the .npy file is cut short");
  const uint32_t length_bytes = content[6] == 1 ? 2 : 4;
  const size_t end =
      8 + length_bytes + read_bits(std::span(reinterpret_cast<const uint8_t*>(content.data()), 12), 8, length_bytes);
  const std::string_view header = content.substr(8 + length_bytes, end - 8 - length_bytes);
  std::string order;
  std::string kind;
  uint32_t size = 0;
  std::string shape;
  if (end > content.size() ||
      !RE2::PartialMatch(header, R"('descr': *'([<>|=])([a-zA-Z])(\d+)')", &order, &kind, &size) ||
      !RE2::PartialMatch(header, R"('shape': *\(([^)]*)\))", &shape))
    throw refuse("the .npy file holds no plain array");
  const bool is_foreign = type == Component::bf16 || is_float8(type);
  const std::string wanted = is_float(type) ? "f" : (is_signed_integer(type) ? "i" : "u");
  if (size != bytes_of(type) || (is_foreign ? kind == "f" && size > 1 : kind != wanted))
    throw refuse(
        fmt::format("its dtype is {}{}, which is not {}; convert it with astype()", kind, size, name_of(type)));
  if (order == ">" && size > 1) throw refuse("it is big-endian");
  size_t bytes = size;
  size_t long_axes = 0;
  for (const std::string_view axis : split(shape, ',')) {
    const size_t count = trimmed(axis).empty() ? 1 : number_from<uint32_t>(axis, "a size");
    bytes = std::min(bytes * count, most_users_bytes + 1);
    long_axes += count > 1 ? 1 : 0;
  }
  if (long_axes > 1 && RE2::PartialMatch(header, "'fortran_order': *True"))
    throw refuse("it is in Fortran order; save numpy.ascontiguousarray() of it");
  if (content.size() - end != bytes) throw refuse("its size does not match its shape");
  return content.substr(end);
}

bool is_plainly_text(std::string_view content) {
  const bool is_wide = content.starts_with("\xff\xfe") || content.starts_with("\xfe\xff");
  content.remove_prefix(is_wide ? 2 : (content.starts_with("\xef\xbb\xbf") ? 3 : 0));
  const auto is_letter = [&](char c) {
    return (c >= ' ' && c <= '~') || c == '\n' || c == '\r' || c == '\t' || (is_wide && c == 0);
  };
  return std::ranges::all_of(content, is_letter) && content.find_first_of("0123456789") != std::string_view::npos &&
         content.find_first_of(" ,;\t\n") != std::string_view::npos;
}

Bytes bytes_in(const std::string& path, Component type) {
  const std::string content = read_file(path, most_users_bytes + mebibyte);
  const bool is_npy = content.starts_with("\x93NUMPY");
  if (content.starts_with("PK\x03\x04")) throw UsageError(path + " is an archive; give one .npy of it");
  if (!is_npy && is_plainly_text(content))
    throw UsageError(
        fmt::format("{} is text; give a .npy or raw little-endian elements, or type the values as {}:V,V,...", path,
                    name_of(type)));
  const std::string_view array = is_npy ? npy_array(content, type, path) : content;
  if (array.empty() || array.size() % bytes_of(type) != 0)
    throw UsageError(fmt::format("{} has {} bytes, which is no array of {}", path, array.size(), name_of(type)));
  return {array.begin(), array.end()};
}

}  // namespace

uint64_t bits_from(Component type, std::string_view text) {
  const std::string what = fmt::format("a value of {}", name_of(type));
  if (is_float(type)) {
    const auto value = number_from<double>(text, what);
    if (std::isfinite(rounded(type, value)) || !std::isfinite(value)) return encode(type, value);
  } else if (is_signed_integer(type)) {
    const auto value = number_from<int64_t>(text, what);
    const uint64_t bits = static_cast<uint64_t>(value) & bit_mask(type);
    if (integer_value(type, bits) == value) return bits;
  } else if (const auto value = number_from<uint64_t>(text, what); value <= bit_mask(type)) {
    return value;
  }
  throw UsageError(fmt::format("'{}' is not {}", clipped(text, 80), what));
}

Data data_from(std::string_view text, Random random, size_t most_bytes) {
  const std::string_view name = text.substr(0, text.find(':'));
  const auto* const type = std::ranges::find(all_components, name, [](Component each) { return name_of(each); });
  if ((type == all_components.end() && name != "address") || name == text)
    throw UsageError(fmt::format("'{}' must start with a type and a colon, such as f16: or u32:", clipped(text, 80)));
  text.remove_prefix(name.size() + 1);
  const std::vector<std::string_view> values = split(text, ',');
  if (name == "address") return {Component::u64, Bytes(8 * values.size()), {values.begin(), values.end()}};
  const uint32_t size = bytes_of(*type);
  const auto require_room = [&](size_t count) {
    if (count == 0) throw UsageError("a count must be at least 1");
    if (count > most_bytes / size)
      throw UsageError(fmt::format("the buffers may have {} MiB in all", most_users_bytes / mebibyte));
  };
  if (text.starts_with('@')) {
    Data data{*type, bytes_in(std::string(text.substr(1)), *type)};
    require_room(data.bytes.size() / size);
    return data;
  }
  const bool is_zero = text.starts_with("zero:");
  const bool is_list = !is_zero && !text.starts_with("random:");
  const size_t count = is_list ? values.size() : number_from<size_t>(text.substr(text.find(':') + 1), "a count");
  require_room(count);
  Data data{*type, Bytes(count * size)};
  for (size_t i = 0; i < count && !is_zero; ++i) {
    write_bits(data.bytes, i * size, size, is_list ? bits_from(*type, values[i]) : random_bits(*type, random));
  }
  return data;
}

}  // namespace coopcheck
