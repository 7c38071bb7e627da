#include <fmt/ranges.h>

#include <algorithm>

#include "framework/files/capability_file.hpp"
#include "framework/files/text.hpp"
#include "reports/analysis/matrix.hpp"
#include "reports/commands.hpp"

namespace coopcheck {
namespace {

// These keep a device's summary to about a screen. The page has the rest.
constexpr size_t most_in_detail = 4;
constexpr size_t most_in_brief = 12;
constexpr size_t most_reasons = 3;
constexpr size_t message_lines_in_all = 24;
constexpr size_t line_width = 110;

// The end of a long message holds the rule, and what to do about the baseline.
std::string indented(std::string_view message, size_t most_lines) {
  std::vector<std::string> lines;
  bool is_in_backtrace = false;
  for (const std::string_view line : split(trimmed(message), '\n')) {
    is_in_backtrace = line == "backtrace:" || (is_in_backtrace && line.starts_with(' '));
    if (!is_in_backtrace && !line.empty()) lines.push_back(fmt::format("      {}\n", printable(line)));
  }
  if (const auto half = static_cast<ptrdiff_t>(most_lines / 2); lines.size() > most_lines + 1) {
    const std::string gap =
        fmt::format("      ({} more in results.jsonl)\n", counted(lines.size() - most_lines, "line"));
    const auto middle = lines.erase(lines.begin() + half, lines.end() - half);
    if (half > 1) lines.insert(middle, gap);
  }
  return fmt::to_string(fmt::join(lines, ""));
}

std::string wrapped(std::string text, const std::vector<std::string>& items) {
  if (items.empty()) return "";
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
  return fmt::format("{}: {}{}, driver {}: {}\n", printable_line(part.slug), printable_line(identity.device_name),
                     label, printable_line(driver_of(identity)), scope_of(options_for(options, part.device)));
}

std::string verdict_lines(const Verdicts& verdicts) {
  std::string text;
  for (const ExtensionVerdict& verdict : verdicts.extensions) {
    // The page lists them all.
    if (verdict.standing == Standing::not_advertised && &verdict != &verdicts.extensions.front()) continue;
    const std::string details = details_of(verdict);
    text += fmt::format("  {:41}{}{}\n", printable_line(verdict.extension), name_of(verdict.standing),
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
  std::string text = fmt::format("  {}: {}\n", size_of(fault), fault.title);
  for (const std::string& remark : remarks_on(fault)) text += fmt::format("    {}\n", remark);
  return text;
}

std::string other_families(const Fault& fault, bool are_folded) {
  constexpr size_t most = 4;
  std::vector<std::string> items;
  for (const Fault::Share& share : std::span(fault.shares).subspan(1)) {
    if (share.is_folded == are_folded)
      items.push_back(fmt::format("{} ({})", printable_line(share.family), share.results.size()));
  }
  if (const size_t count = items.size(); count > most) {
    items.resize(most - 1);
    items.push_back(fmt::format("{} more families", count - items.size()));
  }
  return wrapped(are_folded ? "    used by:" : "    also:", items);
}

std::string in_detail(const Fault& fault, size_t message_lines, const RunOptions& options, const DeviceResults& part) {
  const Fault::Share& first = fault.shares.front();
  const Result& example = *fault.example;
  std::string text = '\n' + heading_of(fault);
  text += fmt::format("    {}: {}{}\n", printable_line(first.family), counted(first.results.size(), "case"),
                      first.common.empty() ? "" : "; in common: " + first.common);
  text += other_families(fault, false) + other_families(fault, true);
  text += fmt::format("    {} {}\n{}", tag_of(example.verdict.status), printable_line(example.name),
                      indented(example.verdict.message, message_lines));
  if (const std::string rerun = rerun_command(options, part.device, example); !rerun.empty())
    text += fmt::format("      rerun: {}\n", rerun);
  if (!has_bundle(example)) return text;
  const std::filesystem::path bundle = std::filesystem::path(options.out) / example.verdict.bundle;
  return text + fmt::format("      bundle: {}\n", printable_line(bundle.string()));
}

using Faults = std::span<const Fault>;

std::string in_brief(Faults faults) {
  std::string text = faults.empty() ? "" : "\n";
  for (const Fault& fault : faults.first(std::min(faults.size(), most_in_brief))) text += heading_of(fault);
  if (faults.size() <= most_in_brief) return text;
  return text + fmt::format("  and {} more in index.html\n", counted(faults.size() - most_in_brief, "fault"));
}

// What to know about new failures that match faults on record.
std::string advice_on(Faults faults, const RunOptions& options) {
  if (faults.empty()) return "";
  size_t failures = 0;
  KnownFault all{.is_same_version = true};
  for (const Fault& fault : faults) {
    failures += fault.results().size();
    all.is_same_version = all.is_same_version && fault.example->known_fault.is_same_version;
    for (const std::string& version : fault.example->known_fault.versions) add_distinct(all.versions, version);
  }
  return fmt::format(
      "  {} {} {}, seen in {}.\n  Write-ups are in {}/. To accept such failures, add --accept-known-faults.\n",
      counted(failures, "new failure"), all.is_same_version ? "of" : "like", counted(faults.size(), "known fault"),
      printable_line(fmt::to_string(fmt::join(all.versions, " and "))),
      printable_line((std::filesystem::path(options.out) / write_up_folder).string()));
}

std::string fault_lines(std::vector<Fault> faults, const RunOptions& options, const DeviceResults& part) {
  std::erase_if(faults, [](const Fault& fault) { return fault.example->verdict.status == Status::skipped; });
  const auto known = std::ranges::find_if(faults, &Fault::is_known);
  const auto on_record = std::ranges::find_if(faults.begin(), known, &Fault::is_on_record);
  // A lone fault is most likely a rerun, whose reader wants the details.
  const ptrdiff_t detailed =
      known - faults.begin() == 1 ? 1 : std::min<ptrdiff_t>(on_record - faults.begin(), most_in_detail);
  const auto brief = faults.begin() + detailed;
  std::string text;
  for (const Fault& fault : Faults(faults.begin(), brief))
    text += in_detail(fault, detailed > 2 ? 2 : message_lines_in_all / detailed, options, part);
  text += in_brief({brief, std::max(brief, on_record)}) + in_brief({std::max(brief, on_record), known});
  return text + advice_on({on_record, known}, options) + in_brief({known, faults.end()});
}

// The families of those results that have a heading, under it. One reason often accounts for thousands.
std::string families_by_heading(const ResultList& results) {
  std::map<std::string, ResultList> by_heading;
  std::map<std::string, ResultList> unsupported;
  for (const Result* result : results) {
    const auto& [status, message] = std::tie(result->verdict.status, result->verdict.message);
    if (status == Status::unsupported && result->expected && result->family == result->name)
      unsupported["Unsupported, as " + message].push_back(result);
    if (status == Status::skipped && !result->expected) by_heading["Not run, as " + message].push_back(result);
    if (status == Status::disputed) by_heading["Disputed, as the specification is unclear"].push_back(result);
    if (status == Status::pass && !result->verdict.warning.empty()) by_heading["Warnings"].push_back(result);
  }
  std::string text;
  if (unsupported.size() > most_reasons) text = "  `coopcheck list --long` says why each family is unsupported.\n";
  if (unsupported.size() <= most_reasons) by_heading.merge(unsupported);
  for (const auto& [heading, listed] : by_heading) {
    std::vector<std::string> items;
    for (const auto family : by_family(listed)) {
      const bool is_whole = family.front()->name == family.front()->family;
      items.push_back(printable_line(family.front()->family) + (is_whole ? "" : fmt::format(" ({})", family.size())));
    }
    text += wrapped(fmt::format("  {}:", printable_line(heading)), items);
  }
  return text;
}

std::string summary_of(const DeviceResults& part, const RunRecord& record) {
  Assessment assessment = assessment_of(part, record);
  const std::string verdicts = heading_of(part, record.options) + verdict_lines(assessment.verdicts);
  return verdicts + counts_of(part.tally) + families_by_heading(part.results) +
         fault_lines(std::move(assessment.faults), record.options, part);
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
