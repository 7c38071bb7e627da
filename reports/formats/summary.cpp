#include <fmt/ranges.h>

#include <algorithm>

#include "framework/files/capability_file.hpp"
#include "framework/files/text.hpp"
#include "reports/analysis/faults.hpp"
#include "reports/analysis/verdicts.hpp"
#include "reports/commands.hpp"

namespace coopcheck {
namespace {

constexpr size_t max_message_lines = 30;
constexpr size_t line_width = 110;

// The message keeps its own line breaks.
std::string indented(std::string_view message) {
  if (trimmed(message).empty()) return "";
  const std::vector<std::string_view> lines = split(trimmed(message), '\n');
  std::string text;
  for (size_t i = 0; i < lines.size(); ++i) {
    // The end of a long message holds the rule, and what to do about the baseline.
    const size_t half = max_message_lines / 2;
    if (i < half || i + half >= lines.size()) {
      text += fmt::format("      {}\n", printable(lines[i]));
    } else if (i == half) {
      text += fmt::format("      ({} more in results.jsonl)\n", counted(lines.size() - max_message_lines, "line"));
    }
  }
  return text;
}

std::string wrapped(const std::vector<std::string>& items) {
  std::string text = "   ";
  size_t line_start = 0;
  for (const std::string& item : items) {
    if (&item != &items.front()) text += ',';
    if (&item != &items.front() && text.size() - line_start + item.size() > line_width) {
      line_start = text.size() + 1;
      text += "\n   ";
    }
    text.append(" ").append(item);
  }
  return text + '\n';
}

std::string heading_of(const DeviceResults& part, const RunOptions& options) {
  if (part.device == nullptr) return part.slug.empty() ? "The run itself\n" : printable_line(part.slug) + '\n';
  const Identity& identity = part.device->capabilities.identity;
  const std::string label = identity.nature() == "hardware" ? "" : fmt::format(" [{}]", identity.nature());
  return fmt::format("{}{}, driver {}: {}\n", printable_line(identity.device_name), label,
                     printable_line(driver_of(identity)), scope_of(options_for(options, part.device)));
}

std::string verdict_lines(const Verdicts& verdicts) {
  std::string text;
  for (const ExtensionVerdict& verdict : verdicts.extensions) {
    const std::string details = details_of(verdict);
    text += fmt::format("  {:41}{}{}\n", verdict.extension, name_of(verdict.standing),
                        details.empty() ? "" : " (" + details + ")");
  }
  return text;
}

std::string counts_of(const Tally& tally) {
  const std::string warnings = tally.warnings == 0 ? "" : fmt::format(" ({} with warnings)", tally.warnings);
  const std::string compiled = tally.compiled == 0 ? "" : fmt::format(", {} compiled", tally.compiled);
  const std::string disputed = tally.disputed == 0 ? "" : fmt::format(", {} disputed", tally.disputed);
  return fmt::format("  {} passed{}, {} failed, {}, {} unsupported, {} skipped, {}\n", tally.passed,
                     warnings + compiled + disputed, tally.failed, counted(tally.known_failures, "known failure"),
                     tally.unsupported, tally.skipped, counted(tally.errors, "error"));
}

std::string_view tag_of(Status status) {
  switch (status) {
    case Status::fail: return "FAIL";
    case Status::error: return "ERROR";
    case Status::pass: return "FIXED";
    default: return "LOST";
  }
}

std::string heading_of(const Fault& fault) {
  std::string text = fmt::format("  {}: {}\n", size_of(fault), title_of(fault));
  for (const std::string& remark : remarks_on(fault)) text += fmt::format("    {}\n", remark);
  return text;
}

std::string new_fault_text(const Fault& fault, const RunOptions& options, const DeviceResults& part) {
  std::string text = '\n' + heading_of(fault);
  for (const auto& [family, count, common] : fault.shares) {
    text += fmt::format("    {}: {}{}\n", printable_line(family), counted(count, "case"),
                        common.empty() ? "" : "; in common: " + common);
  }
  const Result& example = *fault.example;
  text += fmt::format("    {} {}\n{}", tag_of(example.verdict.status), printable_line(example.name),
                      indented(example.verdict.message));
  for (const auto& [name, command] : next_steps(options, part.device, example))
    text += fmt::format("      {}: {}\n", name, command);
  if (!has_bundle(example)) return text;
  const std::filesystem::path bundle = std::filesystem::path(options.out) / example.verdict.bundle;
  return text + fmt::format("      bundle: {}\n", printable_line(bundle.string()));
}

// The families of those results that have a heading, under it. One reason often accounts for thousands.
std::string families_by_heading(const ResultList& results) {
  std::map<std::string, ResultList> by_heading;
  for (const Result* result : results) {
    const auto& [status, message] = std::tie(result->verdict.status, result->verdict.message);
    if (status == Status::unsupported && result->expected && result->family == result->name)
      by_heading["Unsupported, as " + message].push_back(result);
    if (status == Status::skipped && !result->expected) by_heading["Not run, as " + message].push_back(result);
    if (status == Status::disputed) by_heading["Disputed, as the specification is unclear"].push_back(result);
    if (status == Status::pass && !result->verdict.warning.empty()) by_heading["Warnings"].push_back(result);
  }
  std::string text;
  for (const auto& [heading, listed] : by_heading) {
    std::vector<std::string> items;
    for (const auto family : by_family(listed)) {
      const bool is_whole = family.front()->name == family.front()->family;
      items.push_back(printable_line(family.front()->family) + (is_whole ? "" : fmt::format(" ({})", family.size())));
    }
    text += fmt::format("  {}:\n{}", printable_line(heading), wrapped(items));
  }
  return text;
}

std::string summary_of(const DeviceResults& part, const RunRecord& record) {
  std::string text = heading_of(part, record.options) + verdict_lines(verdicts_of(part));
  text += counts_of(part.tally) + families_by_heading(part.results);
  std::string new_faults;
  for (const Fault& fault : faults_of(part)) {
    if (fault.is_known()) {
      text += heading_of(fault);
    } else if (fault.example->verdict.status != Status::skipped) {
      new_faults += new_fault_text(fault, record.options, part);
    }
  }
  return text + new_faults;
}

std::string conclusion_of(const Tally& totals, const RunReport& report) {
  const RunRecord& record = report.record;
  if (totals.errors > 0) {
    return fmt::format("BROKEN: {}, with {} of coopcheck or its toolchain",
                       counted(totals.unexpected, "unexpected result"), counted(totals.errors, "error"));
  }
  if (totals.unexpected > 0) return "FAILED: " + counted(totals.unexpected, "unexpected result");
  if (!record.complete) return "INCOMPLETE: nothing unexpected so far";
  if (totals.total() == 0 && record.options.shard.count > 1) return "NOTHING RAN: no case fell to this shard";
  if (totals.total() == 0) return "BROKEN: no case was selected";
  if (totals.judged() == 0) return "NOTHING RAN: every selected case was unsupported or skipped";
  const Unproven unproven = unproven_in(report);
  if (unproven.cause.empty())
    return totals.compiled > 0 ? "PASSED: nothing unexpected, but nothing was dispatched"
                               : "PASSED: nothing unexpected";
  return (unproven.exit_code == exit_code::nothing_ran ? "NOTHING RAN: " : "FAILED: ") + unproven.cause;
}

}  // namespace

std::string summary_of(const RunReport& report, const std::filesystem::path& out) {
  std::string text;
  Tally totals;
  for (const DeviceResults& part : results_by_device(report)) {
    text += summary_of(part, report.record) + '\n';
    totals.add(part.tally);
  }
  for (const std::string& note : report.record.notes) text += fmt::format("Note: {}\n", printable_line(note));
  if (!report.record.complete) text += "The run is incomplete: it stopped before every case had a result.\n";
  text += fmt::format(
      "{}\nReports are in {}: index.html, results.jsonl, run.json, junit.xml, matrix.md, capabilities/, baselines/\n",
      not_conformance, printable_line(out.string()));
  const std::string known = totals.known_failures == 0 ? "" : "; " + counted(totals.known_failures, "known failure");
  std::vector<std::string> tested;
  for (const RunDevice& device : report.record.devices) {
    const std::string_view nature = device.capabilities.identity.nature();
    tested.push_back(printable_line(device.slug) + (nature == "hardware" ? "" : fmt::format(" [{}]", nature)));
  }
  std::ranges::sort(tested);
  return text + fmt::format("{}{} ({} in {:.1f} s) on {}\n", conclusion_of(totals, report), known,
                            counted(totals.total(), "result"), report.record.wall_seconds, fmt::join(tested, ", "));
}

}  // namespace coopcheck
