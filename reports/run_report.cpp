#include "reports/run_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <set>

#include "framework/files/result_file.hpp"
#include "framework/files/run_file.hpp"
#include "framework/files/text.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"
#include "reports/analysis/evidence.hpp"
#include "reports/analysis/matrix.hpp"
#include "reports/device_results.hpp"
#include "reports/formats/junit.hpp"

namespace coopcheck {
namespace {

// What the cases of one device show of its shaders.
struct Shaders {
  std::set<std::string_view> families;
  bool answered = false;  // Rightly or wrongly.
  bool gave_way = false;
  bool has_known_failures = false;

  void add(const Result& result) {
    has_known_failures = has_known_failures || is_known_failure(result);
    if (!has_shader(result)) return;
    families.insert(result.family);
    const FailureKind kind = result.verdict.kind;
    answered = answered || has_succeeded(result) || kind == FailureKind::mismatch || kind == FailureKind::unstable;
    gave_way = gave_way || result.verdict.status == Status::disputed || kind == FailureKind::crash ||
               kind == FailureKind::timeout || kind == FailureKind::device_lost;
  }
  // Whoever selects only a family's known crashes or disputed cases asks whether they are still there.
  [[nodiscard]] bool ran() const { return answered || (gave_way && families.size() == 1); }
};

}  // namespace

Unproven unproven_in(const RunReport& report) {
  std::map<std::string_view, Shaders> devices;
  for (const Result& result : report.results) devices[result.device].add(result);
  std::erase_if(devices, [](const auto& device) { return device.second.families.empty(); });
  for (const auto& [slug, shaders] : devices) {
    // A small shard may hold nothing else, so it leaves the verdict to the merged run.
    if (shaders.ran() || !shaders.has_known_failures || report.record.options.shard.count > 1) continue;
    return {exit_code::unexpected,
            fmt::format("no shader ran on {}, and no list can excuse that", printable_line(slug))};
  }
  if (devices.empty() || std::ranges::any_of(devices, [](const auto& device) { return device.second.ran(); }))
    return {};
  return {exit_code::nothing_ran, "no shader ran"};
}

int exit_code_of(const RunReport& report) {
  Tally totals;
  for (const Result& result : report.results) totals.add(result);
  const bool stopped_on_purpose = report.record.options.fail_fast && totals.unexpected > 0;
  // There may be more shards than pipelines.
  if (totals.errors > 0 || (totals.total() == 0 && report.record.options.shard.count == 1)) return exit_code::broken;
  if (!report.record.complete && !stopped_on_purpose) return exit_code::broken;
  if (totals.unexpected > 0) return exit_code::unexpected;
  return totals.judged() == 0 ? exit_code::nothing_ran : unproven_in(report).exit_code;
}

void write_reports(const RunReport& report, const OutputFolder& out) {
  // One run's baseline or capability file may be the input of the next.
  const auto write = [&](const std::string& name, std::string_view text) {
    out.write(out.is_input(name) ? out.writable(name) : name, text);
  };
  const std::vector<DeviceResults> devices = results_by_device(report);
  // It takes as long as all the others.
  std::future<void> junit = std::async(std::launch::async, [&] {
    const Unproven unproven = unproven_in(report);
    const Result failed{
        .name = "run.no_shader", .verdict = failure(FailureKind::none, unproven.cause), .expected = false};
    std::vector<DeviceResults> suites = devices;
    if (unproven.exit_code == exit_code::unexpected) suites.push_back({.slug = "verdict", .results = {&failed}});
    out.write("junit.xml", junit_of(report.record, suites));
  });
  RunFile run{.record = report.record};
  std::ranges::sort(run.record.devices, {}, &RunDevice::slug);
  std::vector<Assessment> assessments;
  const Baseline no_baseline;

  for (const DeviceResults& part : devices) {
    run.totals[part.slug] = part.tally;
    const Assessment& assessment = assessments.emplace_back(assessment_of(part, report.record));
    if (part.device == nullptr) continue;
    if (!is_safe_slug(part.slug)) throw UsageError(fmt::format("the device {:?} cannot name a file", part.slug));
    write("capabilities/" + part.slug + ".json",
          capability_file_to_json(capability_file_of(*part.device, assessment.evidence)));
    const auto given = report.baselines.find(part.slug);
    const Baseline& baseline = given == report.baselines.end() ? no_baseline : given->second;
    write("baselines/" + part.slug + ".csv", updated_baseline(baseline, part.results));
  }
  const CapabilityMatrix matrix = matrix_of(assessments);
  out.write("matrix.md", markdown_of(matrix, report.record.complete));
  out.write("index.html", html_of(matrix, report.record, assessments, out));
  junit.get();
  // Last, so that a reader who finds this run's run.json finds the rest too.
  out.write("run.json", run_file_to_json(run));
}

void write_whole_run(const RunReport& report, const OutputFolder& out) {
  out.remove("results.jsonl");
  ResultLog(out.claim("results.jsonl"), report.results).sync();
  write_reports(report, out);
}

}  // namespace coopcheck
