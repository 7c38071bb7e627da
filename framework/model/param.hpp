#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace coopcheck {

// One parameter of a case, such as {"layout", Layout::column_major}. The value is text, or anything with a name_of.
struct Param {
  std::string key;
  std::string text;  // The value, as the case's name spells it.

  Param(std::string_view name, std::string_view value) : key(name), text(value) {}
  template <class T>
    requires requires(const T& value) { name_of(value); }
  Param(std::string_view name, const T& value) : key(name), text(name_of(value)) {}

  bool operator==(const Param&) const = default;
};
using Params = std::vector<Param>;

}  // namespace coopcheck
