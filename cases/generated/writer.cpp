#include "cases/generated/writer.hpp"

#include <fmt/ranges.h>

#include "cases/support/pipelines.hpp"

namespace coopcheck::generator {
namespace {

using fmt::format;

// A value from outside is named for its source and for itself, so that a shader can be read without its inputs.
std::string value_name(Source source, uint32_t value) {
  constexpr std::array<std::string_view, 5> prefixes{"", "spec", "push", "uniform", "storage"};
  return format("{}_{}", prefixes.at(static_cast<size_t>(source)), value);
}

std::string value_declarations(Source source, const std::set<uint32_t>& values) {
  std::string text;
  uint32_t id = 0;
  for (const uint32_t value : values) {
    text += source == Source::specialization
                ? format("layout(constant_id = {}) const uint {} = 1;\n", id++, value_name(source, value))
                : format(" uint {};", value_name(source, value));
  }
  switch (source) {
    case Source::push_constant: return format("layout(push_constant) uniform Push {{{} }};\n", text);
    case Source::uniform_buffer:
      return format("layout(binding = {}) uniform Uniform {{{} }};\n", uniform_binding, text);
    case Source::storage_buffer:
      return format("layout(binding = {}) readonly buffer Storage {{{} }};\n", storage_binding, text);
    default: return text;
  }
}

}  // namespace

std::string_view layout_name(Layout layout) {
  return layout == Layout::row_major ? "gl_CooperativeMatrixLayoutRowMajor" : "gl_CooperativeMatrixLayoutColumnMajor";
}

std::string_view barrier_of(bool workgroup) {
  return workgroup ? "barrier();"
                   : "controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, "
                     "gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);";
}

void Writer::line(std::string_view code) { text_.append(2 * indent, ' ').append(code).push_back('\n'); }
void Writer::declare(const std::string& declaration) { add_distinct(declarations_, declaration); }

void Writer::declare_buffer(uint32_t binding, std::string_view element, std::string_view array) {
  declare(format("layout(binding = {0}) {1}buffer Buffer_{2} {{ {3} {2}[]; }};", binding,
                 binding == output_binding ? "" : "readonly ", array, element));
}

// Every device has 128 bytes of push constants, and need have no more.
bool Writer::has_room(Source source, uint32_t value) {
  return source != Source::push_constant || values_[source].size() < 32 || values_[source].contains(value);
}

std::string Writer::given(uint32_t value) {
  given_.insert(value);
  return format("given_{}", value);
}

std::string Writer::given_flag(bool value) {
  flags_.insert(value);
  return format("given_{}", value);
}

// With the constants' defaults, each gives another number, and never 0, which no length may be.
std::string Writer::derived(Source source, uint32_t value) {
  const uint32_t wrong = value == 1 ? 2 : 1;
  const uint32_t form = value % 3;
  if (source == Source::selected) {
    if (form == 0) return format("({} ? {}u : {}u)", given_flag(true), value, wrong);
    if (form == 1) return format("({} ? {}u : {}u)", given_flag(false), wrong, value);
    return format("({} && !{} ? {} : 1u)", given_flag(true), given_flag(false), given(value));
  }
  if (source == Source::compared) {
    if (form == 0) return format("({} == {} ? {}u : {}u)", given(2), given(3), wrong, value);
    return format("({} > 1u ? {}u : {}u)", given(value + 2), value, wrong);
  }
  if (form == 0) return format("({} + 1u - {})", given(value + 3), given(4));
  if (form == 1) return format("(({} + 3u) / 4u)", given((4 * value) - 3));
  return format("({} * {} + {}u)", given(2), given(value / 2), value % 2);
}

std::string Writer::length(uint32_t value, Source source) {
  return is_derived(source) ? derived(source, value) : std::to_string(value);
}

std::string Writer::scalar(const Scalar& x, uint32_t unit, std::string_view subgroup) {
  const uint32_t base = x.base / unit;
  std::vector<std::string> terms;
  if (is_derived(x.source)) {
    terms.push_back(derived(x.source, base));
  } else if (x.source != Source::literal) {
    const Source source = has_room(x.source, base) ? x.source : Source::storage_buffer;
    values_[source].insert(base);
    terms.push_back(value_name(source, base));
  }
  const auto add_term = [&](uint32_t factor, std::string_view name) {
    if (factor != 0) terms.push_back(factor == 1 ? std::string(name) : format("{}u * {}", factor, name));
  };
  add_term(x.per_subgroup / unit, subgroup);
  if (loops > 1) add_term(x.per_outer_turn / unit, format("i{}", loops - 1));
  if (loops > 0) add_term(x.per_turn / unit, format("i{}", loops));
  if (terms.empty()) return format("{}u", x.modulus == 0 ? base : base % x.modulus);
  if (x.source == Source::literal && base != 0) terms.push_back(format("{}u", base));
  std::string sum = format("{}", fmt::join(terms, " + "));
  if (x.modulus == 0) return sum;
  return terms.size() == 1 ? format("{} % {}u", sum, x.modulus) : format("({}) % {}u", sum, x.modulus);
}

Listing Writer::listing() const {
  Listing listing{.values = values_};
  for (const auto& [source, values] : values_) listing.text += value_declarations(source, values);
  const auto declare_constant = [&](std::string_view type, auto value, auto initial) {
    const auto id = static_cast<uint32_t>(workgroup_size_id + 1 + listing.constants.size());
    listing.constants[id] = static_cast<uint32_t>(value);
    listing.text += format("layout(constant_id = {}) const {} given_{} = {};\n", id, type, value, initial);
  };
  for (const bool flag : flags_) declare_constant("bool", flag, !flag);
  for (const uint32_t value : given_) declare_constant("uint", value, value == 1 ? 9 : 1);
  for (const std::string& declaration : declarations_) listing.text += declaration + "\n";
  listing.text += text_;
  return listing;
}

}  // namespace coopcheck::generator
