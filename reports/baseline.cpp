#include "reports/baseline.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>

#include "framework/files/list_file.hpp"
#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/family.hpp"

namespace coopcheck {
namespace {

struct Spelling {
  std::string_view text;
  Known known;
};

// The first spelling of each is the one that is written. Those after Warn occur in deqp-runner's own results.
constexpr auto spellings = std::to_array<Spelling>({
    {"Pass", Known::passes},
    {"Fail", Known::fails},
    {"Crash", Known::crashes},
    {"Timeout", Known::times_out},
    {"Skip", Known::does_not_run},
    {"Warn", Known::passes},
    {"ExpectedFail", Known::fails},
    {"UnexpectedPass", Known::passes},
    {"Missing", Known::does_not_run},
    {"Flake", Known::flakes},
    {"KnownFlake", Known::flakes},
});

std::optional<Known> known_named(std::string_view status) {
  std::string text = lower_case(status);
  // It wraps what the case did.
  constexpr std::string_view improvement = "unexpectedimprovement(";
  if (text.starts_with(improvement) && text.ends_with(')')) {
    text = text.substr(improvement.size(), text.size() - improvement.size() - 1);
  }
  for (const Spelling& spelling : spellings) {
    if (lower_case(spelling.text) == text) return spelling.known;
  }
  return std::nullopt;
}

bool is_failure(Known known) { return known == Known::fails || known == Known::crashes || known == Known::times_out; }

Known known_as(FailureKind kind) {
  switch (kind) {
    case FailureKind::crash:
    case FailureKind::device_lost: return Known::crashes;
    case FailureKind::timeout: return Known::times_out;
    case FailureKind::unstable: return Known::flakes;
    default: return Known::fails;
  }
}

std::string line_for(const Result& failed) {
  const auto* const spelling = std::ranges::find(spellings, known_as(failed.verdict.kind), &Spelling::known);
  return fmt::format("{},{}", printable_line(failed.name, ",#"), spelling->text);
}

std::string place_of(const Baseline& baseline, size_t line) { return fmt::format("{}:{}", baseline.file, line + 1); }

void add_case(Baseline& baseline, size_t line) {
  const auto refusal = [&](std::string_view cause) {
    return UsageError(fmt::format("{}: {}", place_of(baseline, line), cause));
  };
  std::vector<std::string_view> fields = split(baseline.lines[line], ',');
  for (std::string_view& field : fields) field = trimmed(field);
  // A duration may have a decimal comma.
  if (fields.size() == 4 && without_digits(std::string(fields[2]).append(fields[3])).empty()) fields.pop_back();
  if (fields.size() < 2 || fields.size() > 3 || fields[0].empty()) {
    throw refusal(
        fmt::format("expected name,Status or name,Status,duration, but found {:.200?}", baseline.lines[line]));
  }
  // Such a name would silently match nothing.
  const std::string_view name = fields[0];
  if (std::ranges::any_of(name, [](char c) { return c <= ' ' || c > '~' || c == '"' || c == '*' || c == '?'; })) {
    throw refusal(fmt::format("{:.200?} is not a case's exact name", name));
  }
  const std::optional<Known> known = known_named(fields[1]);
  if (!known) {
    throw refusal(
        fmt::format("unknown status {:.80?}; use Fail, Crash, Timeout, Flake, Pass, Warn or Skip", fields[1]));
  }
  if (fields.size() == 3 && fields[2].find_first_not_of("0123456789.eE+-") != std::string_view::npos) {
    throw refusal(fmt::format("the duration {:.80?} is not a number", fields[2]));
  }
  if (!names_a_case({.name = std::string(name)})) {
    if (!baseline.notes.empty()) return;
    baseline.notes.push_back(
        fmt::format("{}: {} is ignored: a baseline excuses only cases, and --flakes those that crash at times",
                    place_of(baseline, line), name));
    return;
  }
  // No case has a capital letter, but those of other suites do.
  const std::string lower = lower_case(name);
  const bool is_ours = family_named(family_of(lower)) != nullptr;
  const auto [listed, is_new] = baseline.cases.emplace(is_ours ? lower : name, Baseline::Case{*known, line});
  if (!is_new) throw refusal(fmt::format("{} is on line {} already", name, listed->second.line + 1));
}

const Baseline::Case* find_case(const Baseline& baseline, std::string_view name) {
  const auto found = baseline.cases.find(name);
  return found == baseline.cases.end() ? nullptr : &found->second;
}

// The lines, in order, that say of an unsupported case that it runs. A family's name stands for all of its cases.
std::vector<size_t> lines_that_lost_support(const Baseline& baseline, const std::string& name) {
  std::vector<size_t> lines;
  const auto add = [&](const Baseline::Case& listed) {
    if (listed.known != Known::does_not_run) lines.push_back(listed.line);
  };
  if (const Baseline::Case* listed = find_case(baseline, name)) add(*listed);
  if (family_of(name) == name) {
    const std::string prefix = name + '/';
    const auto end = baseline.cases.end();
    for (auto i = baseline.cases.lower_bound(prefix); i != end && i->first.starts_with(prefix); ++i) add(i->second);
  }
  std::ranges::sort(lines);
  return lines;
}

std::string cite(const Baseline& baseline, size_t line) {
  return fmt::format("{} \"{}\"", place_of(baseline, line), baseline.lines[line]);
}

struct Comparison {
  bool expected = true;
  std::string note;
  bool is_flake = false;
};

Comparison compare_failure(const Baseline& baseline, const Result& result) {
  const Baseline::Case* listed = find_case(baseline, result.name);
  if (listed == nullptr) return {.expected = false};
  if (listed->known == Known::flakes) return {true, "known flake: " + place_of(baseline, listed->line), true};
  if (listed->known == known_as(result.verdict.kind))
    return {true, "known failure: " + place_of(baseline, listed->line)};
  return {false, fmt::format("{}: to accept that, change {} to \"{}\"",
                             is_failure(listed->known) ? "this known failure changed kind" : "this failure is new",
                             cite(baseline, listed->line), line_for(result))};
}

Comparison compare_pass(const Baseline& baseline, const Result& result) {
  const Baseline::Case* listed = find_case(baseline, result.name);
  if (listed == nullptr || !is_failure(listed->known)) return {};
  return {false, "this known failure now passes: remove " + cite(baseline, listed->line)};
}

Comparison compare_unsupported(const Baseline& baseline, const Result& result) {
  const std::vector<size_t> lines = lines_that_lost_support(baseline, result.name);
  if (lines.empty()) return {};
  std::string note = "lost support: to accept that, remove " + cite(baseline, lines.front());
  if (lines.size() > 1) note += fmt::format(" and {} more of this family", lines.size() - 1);
  return {false, note};
}

Comparison compare(const Baseline& baseline, const Result& result) {
  switch (result.verdict.status) {
    case Status::pass: return compare_pass(baseline, result);
    case Status::fail: return compare_failure(baseline, result);
    case Status::unsupported: return compare_unsupported(baseline, result);
    // A line for a case that compiles may stand for what only a dispatch shows. One baseline serves with and
    // without --strict.
    case Status::compiled:
    case Status::disputed: return {};
    // The runner marks the cases that it gave up on.
    case Status::skipped: return {.expected = result.expected};
    case Status::error: break;
  }
  return {.expected = false};
}

constexpr size_t no_comment = SIZE_MAX;

// A comment holds for the lines below it, as far as a blank line or the next comment.
std::vector<size_t> comment_starts_of(const std::vector<std::string>& lines) {
  std::vector<size_t> starts;
  size_t start = no_comment;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].empty()) start = no_comment;
    if (lines[i].starts_with('#') && (i == 0 || !lines[i - 1].starts_with('#'))) start = i;
    starts.push_back(start);
  }
  return starts;
}

std::string comment_above(const Baseline& baseline, size_t line) {
  // Every failure under it carries a copy.
  constexpr size_t most_lines = 8;
  constexpr size_t most_bytes_a_line = 500;
  std::vector<std::string> lines;
  for (size_t i = baseline.comment_starts.at(line); i < line && baseline.lines[i].starts_with('#'); ++i) {
    const std::string_view whole = baseline.lines[i];
    const std::string_view text = trimmed(whole.substr(std::min(whole.find_first_not_of('#'), whole.size())));
    if (!text.empty()) lines.push_back(clipped(text, most_bytes_a_line));
    if (lines.size() == most_lines) break;
  }
  return fmt::to_string(fmt::join(lines, "\n"));
}

void add_note(Result& result, std::string_view note) {
  std::string& message = result.verdict.message;
  if (!message.empty() && !message.ends_with('\n')) message += '\n';
  message += note;
}

// `named` holds further lines, by the comment that goes above them.
std::string baseline_text(const std::vector<std::optional<std::string>>& lines,
                          const std::map<std::string, std::string>& named) {
  std::string text;
  for (const std::optional<std::string>& line : lines) {
    if (line) text.append(printable(*line)).append("\n");
  }
  for (const auto& [title, cases] : named)
    text += fmt::format("{}# {}\n{}", text.empty() ? "" : "\n", printable_line(title), cases);
  return text;
}

}  // namespace

Baseline read_baseline(const std::filesystem::path& path) { return baseline_of(path.string(), read_table(path)); }

Baseline baseline_of(std::string file, std::vector<std::string> lines) {
  Baseline baseline{.file = std::move(file), .lines = std::move(lines)};
  for (size_t line = 0; line < baseline.lines.size(); ++line) {
    if (!is_blank_or_comment(baseline.lines[line])) add_case(baseline, line);
  }
  baseline.comment_starts = comment_starts_of(baseline.lines);
  return baseline;
}

void apply_baseline(const Baseline& baseline, Result& result) {
  const Comparison comparison = compare(baseline, result);
  result.expected = comparison.expected;
  result.is_flake = comparison.is_flake;
  if (!comparison.note.empty()) add_note(result, comparison.note);
  const Baseline::Case* listed = result.verdict.status == Status::fail ? find_case(baseline, result.name) : nullptr;
  if (listed != nullptr) result.comment = comment_above(baseline, listed->line);
}

void apply_flake(std::string_view place, Result& result) {
  result.is_flake = result.expected = names_a_case(result);
  if (result.expected) add_note(result, "known flake: " + printable_line(place));
}

std::string updated_baseline(const Baseline& baseline, std::span<const Result* const> results) {
  std::vector<std::optional<std::string>> lines(baseline.lines.begin(), baseline.lines.end());
  for (std::optional<std::string>& line : lines) {
    if (line && line->starts_with("run.")) line.reset();
  }
  std::map<std::string, std::string> named;  // The new lines of each known fault.
  for (const Result* result : results) {
    const Status status = result->verdict.status;
    if (status == Status::error || status == Status::skipped || !names_a_case(*result)) continue;
    if (compare(baseline, *result).expected || result->is_flake) continue;
    const Baseline::Case* listed = find_case(baseline, result->name);
    if (status == Status::unsupported) {
      for (const size_t line : lines_that_lost_support(baseline, result->name)) lines[line].reset();
    } else if (listed != nullptr) {
      lines[listed->line] = status == Status::fail ? std::optional(line_for(*result)) : std::nullopt;
    } else if (!result->known_fault.title.empty()) {
      named[result->known_fault.title] += line_for(*result) + '\n';
    } else {
      // A new failure must not come under the last comment.
      if (lines.size() == baseline.lines.size() && !lines.empty() && baseline.comment_starts.back() != no_comment)
        lines.emplace_back("");
      lines.emplace_back(line_for(*result));
    }
  }
  return baseline_text(lines, named);
}

}  // namespace coopcheck
