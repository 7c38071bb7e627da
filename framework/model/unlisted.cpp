#include "framework/model/unlisted.hpp"

namespace coopcheck {
namespace {

std::map<std::string_view, CaseBuilder::Build>& builders() {
  static std::map<std::string_view, CaseBuilder::Build> by_family;
  return by_family;
}

}  // namespace

CaseBuilder::CaseBuilder(std::string_view family, Build build) noexcept { builders()[family] = build; }

std::optional<Case> built_case(const Capabilities& device, std::string_view name) {
  const auto found = builders().find(family_of(name));
  return found == builders().end() ? std::nullopt : found->second(device, name);
}

}  // namespace coopcheck
