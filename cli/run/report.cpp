#include "cli/run/commands.hpp"

#include <fmt/format.h>

#include "cli/run/out_folder.hpp"
#include "framework/files/upgrade.hpp"
#include "framework/model/errors.hpp"
#include "reports/diff.hpp"
#include "reports/finished_run.hpp"
#include "reports/merge.hpp"

namespace coopcheck {

int report_command(const std::vector<std::string>& folders, const std::string& out) {
  const Paths inputs(folders.begin(), folders.end());
  MergedRuns merged = merge_runs(inputs, out);
  const OutputFolder folder(out, "report", inputs);
  upgrade(folder);
  clear_earlier_run(folder, {merged.report.record});
  write_merged(merged, folder);
  fmt::print("{}", summary_of(merged.report, out));
  return exit_code_of(merged.report);
}

int diff_command(const std::string& old_folder, const std::string& new_folder, const std::vector<std::string>& pairs) {
  const RunReport old_run = read_finished_run(old_folder);
  const RunReport new_run = read_finished_run(new_folder);
  if (old_run.record.options.shard != new_run.record.options.shard) {
    throw UsageError("the runs are not the same shard; merge the shards with `coopcheck report` first");
  }
  const Difference difference = difference_between(old_run, new_run, pairs);
  fmt::print("{}", difference.text);
  return difference.regressed ? exit_code::unexpected : exit_code::success;
}

}  // namespace coopcheck
