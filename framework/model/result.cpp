#include "framework/model/result.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace coopcheck {
namespace {

constexpr std::array<std::string_view, 6> status_names{"pass", "fail", "unsupported", "skipped", "error", "compiled"};
constexpr std::array<std::string_view, 8> kind_names{"",        "mismatch",    "refused",       "crash",
                                                     "timeout", "device_lost", "out_of_memory", "unstable"};

template <class Enum>
std::optional<Enum> named(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name_of(Status status) { return status_names[static_cast<size_t>(status)]; }
std::string_view name_of(FailureKind kind) { return kind_names[static_cast<size_t>(kind)]; }
std::optional<Status> status_named(std::string_view name) { return named<Status>(status_names, name); }
std::optional<FailureKind> failure_kind_named(std::string_view name) { return named<FailureKind>(kind_names, name); }

Verdict failure(FailureKind kind, std::string message) {
  return {.status = Status::fail, .kind = kind, .message = std::move(message)};
}

Verdict error_verdict(std::string message) { return {.status = Status::error, .message = std::move(message)}; }

Verdict unsupported_verdict(std::string message) {
  return {.status = Status::unsupported, .message = std::move(message)};
}

}  // namespace coopcheck
