#include "reports/run_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "framework/files/run_file.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"
#include "reports/device_results.hpp"
#include "reports/evidence.hpp"
#include "reports/junit.hpp"
#include "reports/matrix.hpp"

namespace coopcheck {

int exit_code_of(const RunReport& report) {
  Tally totals;
  for (const Result& result : report.results) totals.add(result);
  const bool stopped_on_purpose = report.record.options.fail_fast && totals.unexpected > 0;
  // There may be more shards than pipelines.
  if (totals.errors > 0 || (totals.total() == 0 && report.record.options.shard.count == 1)) return exit_code::broken;
  if (!report.record.complete && !stopped_on_purpose) return exit_code::broken;
  if (totals.unexpected > 0) return exit_code::unexpected;
  return totals.judged() == 0 ? exit_code::nothing_ran : exit_code::success;
}

void write_reports(const RunReport& report, const std::filesystem::path& out) {
  const std::vector<DeviceResults> devices = results_by_device(report);
  // It takes as long as all the others.
  std::future<void> junit = std::async(
      std::launch::async, [&] { write_file_atomically(out / "junit.xml", junit_of(report.record, devices)); });
  RunFile run{.record = report.record};
  std::ranges::sort(run.record.devices, {}, &RunDevice::slug);
  std::vector<Evidence> evidence;
  const Baseline no_baseline;

  for (const DeviceResults& part : devices) {
    run.totals[part.slug] = part.tally;
    if (part.device == nullptr) continue;
    if (!is_safe_slug(part.slug)) throw UsageError(fmt::format("the device {:?} cannot name a file", part.slug));
    evidence.push_back(evidence_of(*part.device, part.results));
    write_file_atomically(out / "capabilities" / (part.slug + ".json"), capability_file_to_json(*evidence.back().file));
    const auto given = report.baselines.find(part.slug);
    const Baseline& baseline = given == report.baselines.end() ? no_baseline : given->second;
    write_file_atomically(out / "baselines" / (part.slug + ".csv"), updated_baseline(baseline, part.results));
  }
  const CapabilityMatrix matrix = matrix_of(evidence);
  write_file_atomically(out / "matrix.md", markdown_of(matrix, report.record.complete));
  write_file_atomically(out / "index.html", html_of(matrix, report.record, devices));
  junit.get();
  // Last, so that a reader who finds this run's run.json finds the rest too.
  write_file_atomically(out / "run.json", run_file_to_json(run));
}

}  // namespace coopcheck
