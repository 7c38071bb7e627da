#pragma once

#include <optional>

#include "framework/model/family.hpp"

namespace coopcheck {

// Lets a family have more cases than it lists, by building one from its name alone. Defining one at namespace scope
// registers it.
struct CaseBuilder {
  // Gives nothing if the name means no case on this device.
  using Build = std::optional<Case> (*)(const Capabilities&, std::string_view name);

  CaseBuilder(std::string_view family, Build build) noexcept;
};

// The case of exactly this name, if its family has a builder that knows it.
std::optional<Case> built_case(const Capabilities& device, std::string_view name);

}  // namespace coopcheck
