#include "cli/run/failed_cases.hpp"

#include "framework/files/result_file.hpp"
#include "framework/files/run_file.hpp"
#include "reports/baseline.hpp"

namespace coopcheck {

FailedCases failed_cases_in(const std::string& folder) {
  const std::filesystem::path path = folder;
  FailedCases failed{read_run_file(path / "run.json").record, (path / "results.jsonl").string()};
  for (const RunDevice& device : failed.record.devices) failed.by_device[device.slug];
  size_t line = 0;
  for (const Result& result : read_result_file(failed.file).results) {
    ++line;
    // Lost support has no case to run.
    if (!is_unexpected(result) || !names_a_case(result) || result.verdict.status == Status::unsupported) continue;
    failed.names.emplace(result.name, line);
    failed.by_device[result.device].insert(result.name);
  }
  return failed;
}

}  // namespace coopcheck
