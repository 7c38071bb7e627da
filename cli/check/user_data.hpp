#pragma once

// The values that a user types for a buffer, a constant or a push constant. A mistake throws UsageError.

#include <fmt/format.h>

#include <charconv>

#include "framework/files/text.hpp"
#include "framework/model/device/component.hpp"
#include "framework/model/device/random.hpp"
#include "framework/model/device/work.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {

template <class Number>
Number number_from(std::string_view text, std::string_view what) {
  text = trimmed(text);
  Number value{};
  std::from_chars_result parsed{};
  if constexpr (std::is_integral_v<Number>) {
    const bool is_hex = text.starts_with("0x");
    parsed = std::from_chars(text.data() + (is_hex ? 2 : 0), text.data() + text.size(), value, is_hex ? 16 : 10);
  } else {
    parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  }
  if (parsed.ec == std::errc{} && parsed.ptr == text.data() + text.size()) return value;
  throw UsageError(fmt::format("'{}' is not {}", clipped(text, 80), what));
}

uint64_t bits_from(Component type, std::string_view text);

struct Data {
  Component type{};
  Bytes bytes;
  std::vector<std::string> addresses;  // The names of the buffers whose addresses the bytes stand for.
};

// TYPE:V,V,... or TYPE:zero:COUNT or TYPE:random:COUNT or TYPE:@FILE or address:NAME,...
Data data_from(std::string_view text, Random random, size_t most_bytes);

}  // namespace coopcheck
