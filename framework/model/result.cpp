#include "framework/model/result.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <sstream>

namespace coopcheck {
namespace {

constexpr std::array<std::string_view, 7> status_names{"pass",  "fail",     "unsupported", "skipped",
                                                       "error", "compiled", "disputed"};
constexpr std::array<std::string_view, 8> kind_names{"",        "mismatch",    "refused",       "crash",
                                                     "timeout", "device_lost", "out_of_memory", "unstable"};
constexpr std::array<std::string_view, 4> role_names{"shader", "multiply", "query", "run"};

constexpr std::array<std::string_view, 8> operation_names{"",          "load",       "store",      "fill",
                                                          "component", "arithmetic", "conversion", "multiply"};

template <class Enum>
std::optional<Enum> named(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name_of(Status status) { return status_names[static_cast<size_t>(status)]; }
std::string_view name_of(FailureKind kind) { return kind_names[static_cast<size_t>(kind)]; }
std::string_view name_of(Role role) { return role_names[static_cast<size_t>(role)]; }
std::string_view name_of(BasicOperation operation) { return operation_names[static_cast<size_t>(operation)]; }
std::optional<Status> status_named(std::string_view name) { return named<Status>(status_names, name); }
std::optional<FailureKind> failure_kind_named(std::string_view name) { return named<FailureKind>(kind_names, name); }
std::optional<Role> role_named(std::string_view name) { return named<Role>(role_names, name); }
std::optional<BasicOperation> basic_operation_named(std::string_view name) {
  return named<BasicOperation>(operation_names, name);
}

std::optional<Entry> entry_named(std::string_view name) {
  const size_t scope = name.find("_wg");
  Entry entry{.saturating = name.find("_sat") != std::string_view::npos,
              .scope = scope == std::string_view::npos ? Scope::subgroup : Scope::workgroup};
  std::istringstream text{std::string(name)};
  for (Component* type : {&entry.a, &entry.b, &entry.c, &entry.result}) {
    std::string word;
    std::getline(text, word, '_');
    for (const Component each : all_components) *type = name_of(each) == word ? each : *type;
  }
  char times = 0;
  text >> entry.m >> times >> entry.n >> times >> entry.k;
  if (entry.scope == Scope::workgroup) text.seekg(static_cast<std::streamoff>(scope + 3)) >> entry.invocations;
  return name_of(entry) == name ? std::optional(entry) : std::nullopt;
}

Verdict failure(FailureKind kind, std::string message) {
  return {.status = Status::fail, .kind = kind, .message = std::move(message)};
}

Verdict error_verdict(std::string message) { return {.status = Status::error, .message = std::move(message)}; }

Verdict unsupported_verdict(std::string message) {
  return {.status = Status::unsupported, .message = std::move(message)};
}

void add_frame(Verdict& verdict, std::string_view frame) {
  std::string& site = verdict.crash_site;
  if (site.empty() || site.starts_with("libc.")) site.append(site.empty() ? "" : " ").append(frame);
}

std::string symptom_of(const Verdict& verdict) {
  if (verdict.kind == FailureKind::crash && !verdict.symptom.empty()) return verdict.symptom;
  return std::string(verdict.kind == FailureKind::none ? name_of(verdict.status) : name_of(verdict.kind));
}

}  // namespace coopcheck
