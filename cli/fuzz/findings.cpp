#include "cli/fuzz/findings.hpp"

#include <fmt/ranges.h>

#include "cases/generated/contents.hpp"
#include "framework/files/list_file.hpp"
#include "framework/files/text.hpp"
#include "framework/files/text_file.hpp"
#include "framework/runner/bundle_runner.hpp"
#include "reports/commands.hpp"

namespace coopcheck {

using generator::Cause;
using generator::Finding;

std::vector<Cause> known_causes(const std::vector<std::string>& files) {
  std::vector<Cause> causes;
  for (const std::string& file : files) {
    const std::vector<std::string> lines = read_list(file);
    bool has_any = false;
    for (size_t i = 0; i < lines.size(); ++i) {
      const std::optional<Cause> cause = generator::cause_in(lines[i], fmt::format("{}:{}", file, i + 1));
      if (cause) add_distinct(causes, *cause);
      has_any = has_any || cause;
    }
    if (!has_any)
      fmt::print(stderr, "coopcheck: {} has no line that starts with `cause:`, so it excuses nothing\n", file);
  }
  return causes;
}

std::string failure_text(const Verdict& verdict, std::string_view where, bool is_known) {
  const std::string heading =
      verdict.status == Status::fail ? fmt::format("FAIL ({})", name_of(verdict.kind)) : "ERROR";
  const std::string message = printable(verdict.message);
  return fmt::format("{} {}\n  | {}\n", is_known ? "KNOWN" : heading, printable_line(where),
                     fmt::join(split(message, '\n'), "\n  | "));
}

FindingsFolder::FindingsFolder(const OutputFolder& out, const Target& target, const RunOptions& options,
                               const std::vector<Cause>& known)
    : out_(&out), file_(out.writable("findings.txt")), target_(&target), options_(&options), bundles_(target, options) {
  if (file_ != "findings.txt")
    fmt::print(stderr, "coopcheck: findings.txt stays as it is, and the findings go to {}\n",
               (out.path() / file_).string());
  if (exists(out.path() / file_)) earlier_ = read_file(out.path() / file_) + "\n";
  // So that this file can take the place of those that were given.
  std::string given;
  for (const Cause& cause : known) {
    const std::string line = "\n  " + line_of(cause);
    if (earlier_.find(line + "\n") == std::string::npos) given += line;
  }
  if (!given.empty()) earlier_ += "Given as known" + given + "\n\n";
  // Now, so that a folder that cannot be written costs no findings.
  out_->write(file_, earlier_);
}

void FindingsFolder::add(const Finding& finding) {
  added_ += describe(finding) + "\n";
  out_->write(file_, earlier_ + added_);
  if (finding.verdict.status == Status::fail) write_bundle_of(finding);
}

void FindingsFolder::finish(const std::vector<Finding>& findings, const std::string& ending) {
  std::string report = earlier_;
  for (const Finding& finding : findings) {
    const std::string text = fmt::format("{}  seen in: {}\n", describe(finding), counted(finding.seen_in(), "program"));
    fmt::print("{}\n", text);
    report += text;
    for (const std::string& name : finding.reduced_from) report += fmt::format("  reduced from: {}\n", name);
    for (const std::string& name : finding.alike) report += fmt::format("  alike, not reduced: {}\n", name);
    report += "\n";
  }
  fmt::print("{}", ending);
  out_->write(file_, report + ending);
}

const std::string& FindingsFolder::bundle_place(const Case& test) const {
  const std::string& hash = std::ranges::find(test.params, "hash", &Param::key)->text;
  return bundle_places_.try_emplace(test.name, out_->unused(hash)).first->second;
}

std::string FindingsFolder::describe(const Finding& finding) const {
  const Case test = generator::case_of(target_->capabilities, finding.reduced);
  const Identity& identity = target_->capabilities.identity;
  const RunDevice device{.slug = target_->slug, .selector = target_->selector};
  const std::set<std::string_view> constructs = generator::contents_of(finding.reduced.program).constructs;
  std::string text = failure_text(finding.verdict, fmt::format("on {}, {}", identity.device_name, identity.driver_info),
                                  finding.is_known);
  text += fmt::format("  {}: {}\n", finding.minimal ? "reduced to" : "time ran out; partly reduced to",
                      constructs.empty() ? "plain moves" : fmt::to_string(fmt::join(constructs, ", ")));
  if (finding.verdict.status == Status::fail)
    text += fmt::format("  bundle: {}\n", (out_->path() / bundle_place(test)).string());
  text +=
      fmt::format("  rerun: {}\n", rerun_command(*options_, &device, {.name = test.name, .verdict = finding.verdict}));
  for (const Cause& cause : finding.causes) text += "  " + line_of(cause) + "\n";
  return text;
}

void FindingsFolder::write_bundle_of(const Finding& finding) {
  const Case test = generator::case_of(target_->capabilities, finding.reduced);
  const Bundle bundle = bundle_of(*target_, test, *module_for(test.pipeline, target_->capabilities).spirv, *options_);
  // A campaign keeps only verdicts, so a mismatch runs once more to show what the driver wrote.
  Outcome outcome;
  if (finding.verdict.kind == FailureKind::mismatch) {
    outcome = BundleRunner(*target_, *options_).run({bundle, target_->capabilities});
  }
  outcome.verdict = finding.verdict;
  bundles_.write(*out_, bundle_place(test), bundle, outcome);
  fmt::print(stderr, "coopcheck: found {}\n", (out_->path() / bundle_place(test)).string());
}

}  // namespace coopcheck
