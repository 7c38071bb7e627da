#include "framework/model/shape.hpp"

#include <fmt/format.h>

namespace coopcheck {
namespace {

std::string scope_suffix(Scope scope, uint32_t invocations) {
  if (scope == Scope::subgroup) return "";
  return invocations == 0 ? "_wg" : fmt::format("_wg{}", invocations);
}

}  // namespace

std::string_view name_of(Use use) {
  constexpr std::array<std::string_view, 3> names{"a", "b", "acc"};
  return names[static_cast<size_t>(use)];
}

std::string_view name_of(Layout layout) { return layout == Layout::row_major ? "row" : "col"; }

std::string name_of(const MatrixType& type) {
  return fmt::format("{}_{}_{}x{}{}", name_of(type.component), name_of(type.use), type.rows, type.columns,
                     scope_suffix(type.scope, type.invocations));
}

std::string name_of(const Entry& entry) {
  return fmt::format("{}_{}_{}_{}_{}x{}x{}{}{}", name_of(entry.a), name_of(entry.b), name_of(entry.c),
                     name_of(entry.result), entry.m, entry.n, entry.k, entry.saturating ? "_sat" : "",
                     scope_suffix(entry.scope, entry.invocations));
}

}  // namespace coopcheck
