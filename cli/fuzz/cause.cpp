#include "cli/fuzz/cause.hpp"

#include <fmt/ranges.h>

#include "cases/generated/contents.hpp"
#include "cases/generated/edits.hpp"
#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/result.hpp"

namespace coopcheck::generator {
namespace {

constexpr std::array run_time_sources{Source::push_constant, Source::uniform_buffer, Source::storage_buffer};
constexpr const char* any_source = "run-time value";
constexpr std::string_view cause_label = "cause:";
constexpr uint32_t most_statements_if_short = 5;

bool has_run_time_value(const Cause& cause) {
  return std::ranges::any_of(run_time_sources,
                             [&](Source x) { return cause.constructs.contains(std::string(words_for(x))); });
}

}  // namespace

Cause widest_cause(const Program& program, const std::string& symptom) {
  const std::set<std::string_view> constructs = contents_of(program).constructs;
  return {printable_line(symptom, "|"), true, {constructs.begin(), constructs.end()}};
}

Cause cause_of(const NamedProgram& reduced, const std::string& symptom, const StillFails& still_fails) {
  Cause cause = widest_cause(reduced.program, symptom);
  // A limit on the size of variables does not care what is done with them.
  if (symptom == name_of(FailureKind::refused) && cause.constructs.contains("large array")) {
    return {symptom, false, {"large array"}};
  }
  std::set<std::string> needed;
  for (const Source source : run_time_sources) {
    const std::string words(words_for(source));
    if (!cause.constructs.contains(words)) continue;
    NamedProgram other = reduced;
    other.program = with_source_replaced(
        reduced.program, source, source == Source::storage_buffer ? Source::push_constant : Source::storage_buffer);
    if (still_fails(other).value_or(false)) {
      cause.constructs.erase(words);
      cause.constructs.insert(any_source);
    } else {
      needed.insert(words);
    }
  }
  cause.is_long = !needed.empty() && contents_of(reduced.program).statements > most_statements_if_short;
  if (cause.is_long) cause.constructs = needed;
  return cause;
}

bool covers(const Cause& cause, const Cause& other) {
  // What needs a construct to fail is another fault than one of plain moves.
  if (cause.constructs.empty() && !other.is_long) return cause == other;
  const auto is_there = [&](const std::string& construct) {
    return other.constructs.contains(construct) || (construct == any_source && has_run_time_value(other));
  };
  return cause.symptom == other.symptom && (other.is_long || !cause.is_long) &&
         std::ranges::all_of(cause.constructs, is_there);
}

std::string line_of(const Cause& cause) {
  return fmt::format("{} {} | {} | {}", cause_label, cause.symptom, cause.is_long ? "long" : "short",
                     cause.constructs.empty() ? "plain moves" : fmt::to_string(fmt::join(cause.constructs, ", ")));
}

std::optional<Cause> cause_in(std::string_view line, const std::string& place) {
  if (!line.starts_with(cause_label)) return std::nullopt;
  std::vector<std::string_view> parts = split(line.substr(cause_label.size()), '|');
  std::ranges::transform(parts, parts.begin(), trimmed);
  if (parts.size() != 3 || (parts[1] != "long" && parts[1] != "short") || parts[2].empty()) {
    throw UsageError(place + ": a cause is `cause: SYMPTOM | long or short | CONSTRUCTS`, as findings.txt has it");
  }
  Cause cause{printable_line(parts[0]), parts[1] == "long"};
  for (const std::string_view construct : split(parts[2], ',')) cause.constructs.emplace(trimmed(construct));
  cause.constructs.erase("plain moves");
  return cause;
}

}  // namespace coopcheck::generator
