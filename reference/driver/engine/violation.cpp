#include "reference/driver/engine/violation.hpp"

#include <fmt/format.h>

namespace coopcheck::driver {
namespace {

thread_local Leniency* current = nullptr;

}  // namespace

void throw_violation(std::string_view rule, fmt::string_view format, fmt::format_args arguments) {
  throw Violation{std::string(rule), fmt::vformat(format, arguments)};
}

Leniency::Leniency(const Hear& hear, std::function<std::string()> locate) : hear_(&hear), locate_(std::move(locate)) {
  if (hear) current = this;
}

Leniency::~Leniency() { current = nullptr; }

void Leniency::note_or_throw(std::string_view rule, fmt::string_view format, fmt::format_args arguments) {
  if (current == nullptr) throw_violation(rule, format, arguments);
  const auto [heard, is_new] = current->heard_.emplace(rule, current->locate_());
  if (is_new) (*current->hear_)(heard->first, heard->second + fmt::vformat(format, arguments));
}

}  // namespace coopcheck::driver
