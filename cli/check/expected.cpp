#include "cli/check/expected.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "framework/model/number_format.hpp"

namespace coopcheck {
namespace {

using driver::Open;

std::string_view reason_for(Open open) {
  switch (open) {
    case Open::unbounded: return "may be infinite or NaN, or have no bound in Vulkan";
    case Open::atomics: return "are left open by the order of atomics";
    case Open::undefined: return "are undefined, or are addresses";
    default: return "depend on a branch or an index that rounding decides";
  }
}

Interval interval_of(const Element& x) {
  return x.is_exact ? Interval{decode(x.type, x.bits), decode(x.type, x.bits)} : Interval{x.low, x.high};
}

bool is_same_place(const Element& a, const Element& b) {
  return a.offset == b.offset && bytes_of(a.type) == bytes_of(b.type);
}

// Null if no element of that size starts there.
const Element* counterpart(const Element& x, const std::vector<Element>& others) {
  const auto found = std::ranges::lower_bound(others, x.offset, {}, &Element::offset);
  return found != others.end() && is_same_place(*found, x) ? &*found : nullptr;
}

// One row, in the order of the buffer. An open element is an integer that may have any value.
Check check_of(const std::string& label, Component type, const std::vector<const Element*>& elements) {
  const auto row = [&](const auto& part) {
    return tabulate(1, static_cast<uint32_t>(elements.size()),
                    [&](uint32_t, uint32_t i) { return part(*elements[i]); });
  };
  Check check{
      label, row([](const Element& x) { return x.offset; }), {{type, row([](const Element& x) { return x.bits; })}}};
  if (elements.front()->open != Open::no) {
    check.label = "the open elements of " + label;
    check.expected.allowed = row([](const Element&) { return Interval{-HUGE_VAL, HUGE_VAL}; });
  } else if (!std::ranges::all_of(elements, &Element::is_exact)) {
    check.expected.allowed = row(interval_of);
  }
  return check;
}

double root_mean_square(const std::vector<Element>& elements) {
  double sum = 0;
  double count = 0;
  for (const Element& x : elements) {
    if (x.open != Open::no || std::isinf(decode(x.type, x.bits))) continue;
    sum += std::pow(decode(x.type, x.bits), 2);
    ++count;
  }
  return count == 0 ? 0 : std::sqrt(sum / count);
}

size_t changed_bytes_outside(const std::vector<Element>& elements, const Bytes& before, Bytes after) {
  for (const Element& x : elements) std::copy_n(&before[x.offset], bytes_of(x.type), &after[x.offset]);
  size_t count = 0;
  for (size_t i = 0; i < after.size(); ++i) count += before[i] != after[i] ? 1 : 0;
  return count;
}

}  // namespace

std::string Judged::in_words() const {
  std::vector<std::string_view> names;
  names.reserve(types.size());
  for (const Component type : types) names.push_back(name_of(type));
  std::string text =
      fmt::format("{} ({}): {} of {} written elements are judged", buffer, fmt::join(names, ", "), judged, written);
  if (judged > 0)
    text += median_bound == 0 ? ", most of them exactly"
                              : fmt::format(", with a median bound of {:.2g}% of their RMS", 100 * median_bound);
  for (const auto& [reason, count] : left_out) text += fmt::format("; {} {}", count, reason);
  return text;
}

void apply(const Tolerance& tolerance, Elements& elements) {
  for (std::vector<Element>& of_buffer : elements) {
    for (Element& x : of_buffer) {
      const double value = decode(x.type, x.bits);
      if (!is_float(x.type) || !std::isfinite(value) || (x.open != Open::no && x.open != Open::unbounded)) continue;
      const double room = tolerance.absolute + tolerance.relative * std::abs(value);
      x = {x.offset, x.bits, value - room, value + room, x.type, Open::no, false};
    }
  }
}

void widen(Elements& elements, const Elements& other) {
  for (size_t i = 0; i < elements.size(); ++i) {
    for (Element& x : elements[i]) {
      const Element* y = counterpart(x, other[i]);
      if (x.open != Open::no || (y != nullptr && x.is_exact && y->is_exact && x.bits == y->bits)) continue;
      if (y == nullptr || y->type != x.type || y->open != Open::no) {
        x.open = Open::branch;
        continue;
      }
      const Interval a = interval_of(x);
      const Interval b = interval_of(*y);
      x = {x.offset, x.bits, std::min(a.low, b.low), std::max(a.high, b.high), x.type, Open::no, false};
    }
  }
}

std::optional<Elements> with_infinities(Elements elements) {
  bool has_any = false;
  for (std::vector<Element>& of_buffer : elements) {
    for (Element& x : of_buffer) {
      if (x.open != Open::unbounded || !std::isinf(decode(x.type, x.bits))) continue;
      x.open = Open::no;
      has_any = x.is_exact = true;
    }
  }
  return has_any ? std::optional(std::move(elements)) : std::nullopt;
}

bool overlap(const Elements& one, const Elements& other) {
  if (one.size() != other.size()) return false;
  for (size_t i = 0; i < one.size(); ++i) {
    if (one[i].size() != other[i].size()) return false;
    for (const Element& x : one[i]) {
      const Element* y = counterpart(x, other[i]);
      if (y != nullptr && (x.open != Open::no || y->open != Open::no || x.bits == y->bits)) continue;
      if (y == nullptr || y->type != x.type || (x.is_exact && y->is_exact)) return false;
      if (interval_of(x).low > interval_of(*y).high || interval_of(*y).low > interval_of(x).high) return false;
    }
  }
  return true;
}

void expect(const Elements& elements, bool ignores_the_rest, Dispatch& dispatch) {
  for (size_t i = 0; i < elements.size(); ++i) {
    Buffer& buffer = dispatch.buffers[i];
    // A double cannot hold every integer of 64 bits, so the exact ones stay apart.
    std::map<std::pair<Component, int>, std::vector<const Element*>> groups;
    for (const Element& x : elements[i]) {
      const bool is_open = x.open != Open::no;
      const Component type = is_open ? integer_component(bytes_of(x.type), false) : x.type;
      groups[{type, is_open ? 2 : static_cast<int>(x.is_exact && bytes_of(type) == 8)}].push_back(&x);
    }
    buffer.checks.clear();
    for (const auto& [key, group] : groups) buffer.checks.push_back(check_of(buffer.name, key.first, group));
    if (buffer.exempt != Exempt::frame) buffer.exempt = ignores_the_rest ? Exempt::range : Exempt::nothing;
  }
}

std::vector<Judged> coverage_of(const Elements& elements, const Dispatch& dispatch, const Contents& plain,
                                Open lost_track) {
  std::vector<Judged> all;
  for (size_t i = 0; i < elements.size(); ++i) {
    Judged coverage{dispatch.buffers[i].name, {}, elements[i].size()};
    const double scale = root_mean_square(elements[i]);
    std::vector<double> bounds;
    for (const Element& x : elements[i]) {
      coverage.types.insert(x.type);
      const double bound = x.is_exact ? 0 : (x.high - x.low) / 2;
      if (x.open != Open::no) {
        ++coverage.left_out[reason_for(x.open)];
      } else if (bound > std::max({std::abs(decode(x.type, x.bits)) / 2, scale / 2, is_float(x.type) ? 0.0 : 1.0})) {
        ++coverage.left_out["have a bound that is too wide to tell"];
      } else {
        bounds.push_back(bound);
      }
    }
    if (lost_track != Open::no && !plain[i].empty()) {
      const size_t size = elements[i].empty() ? 4 : bytes_of(elements[i].front().type);
      const size_t unseen = (changed_bytes_outside(elements[i], dispatch.buffers[i].bytes, plain[i]) + size - 1) / size;
      coverage.written += unseen;
      if (unseen > 0) coverage.left_out[reason_for(lost_track)] += unseen;
    }
    coverage.judged = bounds.size();
    const auto middle = bounds.begin() + std::ssize(bounds) / 2;
    std::ranges::nth_element(bounds, middle);
    if (!bounds.empty() && *middle > 0) coverage.median_bound = *middle / scale;
    if (coverage.written > 0) all.push_back(std::move(coverage));
  }
  return all;
}

}  // namespace coopcheck
