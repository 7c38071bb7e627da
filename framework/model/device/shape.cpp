#include "framework/model/device/shape.hpp"

namespace coopcheck {
namespace {

std::string prefix(Component type) { return std::string(name_of(type)) + "_"; }

std::string scope_suffix(Scope scope, uint32_t invocations) {
  if (scope == Scope::subgroup) return "";
  return invocations == 0 ? "_wg" : "_wg" + std::to_string(invocations);
}

}  // namespace

std::string_view name_of(Use use) {
  constexpr std::array<std::string_view, 3> names{"a", "b", "acc"};
  return names[static_cast<size_t>(use)];
}

std::string_view name_of(Layout layout) { return layout == Layout::row_major ? "row" : "col"; }

std::string name_of(const MatrixType& type) {
  return prefix(type.component) + std::string(name_of(type.use)) + "_" + std::to_string(type.rows) + "x" +
         std::to_string(type.columns) + scope_suffix(type.scope, type.invocations);
}

std::string name_of(const Entry& entry) {
  return prefix(entry.a) + prefix(entry.b) + prefix(entry.c) + prefix(entry.result) + std::to_string(entry.m) + "x" +
         std::to_string(entry.n) + "x" + std::to_string(entry.k) + (entry.saturating ? "_sat" : "") +
         scope_suffix(entry.scope, entry.invocations);
}

}  // namespace coopcheck
