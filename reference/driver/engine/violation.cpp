#include "reference/driver/engine/violation.hpp"

#include <fmt/format.h>
#include <algorithm>

namespace coopcheck::driver {
namespace {

thread_local Leniency* current = nullptr;

}  // namespace

void throw_violation(std::string_view rule, fmt::string_view format, fmt::format_args arguments) {
  throw Violation{std::string(rule), fmt::vformat(format, arguments)};
}

Leniency::Leniency(const Behaviour& behaviour, std::function<std::string()> locate)
    : behaviour_(&behaviour), locate_(std::move(locate)) {
  if (behaviour.keep_going) current = this;
}

Leniency::~Leniency() { current = nullptr; }

void Leniency::note_or_throw(std::string_view rule, fmt::string_view format, fmt::format_args arguments) {
  if (current == nullptr) throw_violation(rule, format, arguments);
  const auto& allowed = current->behaviour_->allowed;
  if (allowed) {
    // An allowed rule may be broken by every element.
    if (rule == current->last_allowed_) return;
    const auto found = std::ranges::find(*allowed, rule);
    if (found == allowed->end()) throw_violation(rule, format, arguments);
    current->last_allowed_ = *found;
  }
  const auto [heard, is_new] = current->heard_.emplace(rule, allowed ? "" : current->locate_());
  if (is_new) current->behaviour_->keep_going(heard->first, current->locate_() + fmt::vformat(format, arguments));
}

}  // namespace coopcheck::driver
