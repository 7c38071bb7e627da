#include "cli/run/resume.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "framework/bundle/bundle_file.hpp"
#include "framework/files/result_file.hpp"
#include "framework/files/run_file.hpp"
#include "framework/files/text.hpp"
#include "framework/model/device/random.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/options.hpp"
#include "reports/device_results.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

// What a result depends on besides the options, in words.
std::map<std::string, std::string> conditions_of(const RunRecord& record) {
  std::map<std::string, std::string> conditions{{"coopcheck's version", record.version}};
  std::set<std::string> slugs;
  for (const RunDevice& device : record.devices) {
    slugs.insert(device.slug);
    // As run.json keeps it, which is without the bytes that are no UTF-8.
    const Capabilities saved = capabilities_from_json(capabilities_to_json(device.capabilities), device.slug);
    conditions["the driver of " + device.slug] = printable_line(driver_of(saved.identity));
    conditions["the hash of the capabilities of " + device.slug] =
        fmt::format("{:016x}", stable_hash(capabilities_to_json(device.capabilities)));
    conditions["the hash of the cases of " + device.slug] = device.plan_hash;
    conditions["the hash of --baseline, --accept-known-faults, --skips, --flakes and --expect for " + device.slug] =
        device.lists_hash;
  }
  conditions["--device"] = fmt::format("{}", fmt::join(slugs, ", "));
  return conditions;
}

void require_same_run(const RunRecord& earlier, const RunRecord& now) {
  const std::map<std::string, std::string> before = conditions_of(earlier);
  std::vector<OptionChange> changes =
      changes_between(earlier.options, now.options,
                      {Bearing::selection, Bearing::effort, Bearing::verdict, Bearing::machine, Bearing::driver});
  for (const auto& [what, value] : conditions_of(now)) {
    const auto found = before.find(what);
    if (found != before.end() && found->second != value) changes.push_back({what, found->second, value});
  }
  std::string differences;
  for (const auto& [what, then, value] : changes)
    differences += fmt::format("\n  {} was {}, and is {}", what, printable_line(then), printable_line(value));
  if (differences.empty()) return;
  throw UsageError(fmt::format("cannot resume the run in {}, which is left as it is:{}", now.options.out, differences));
}

bool has_lost_its_bundle(const fs::path& out, const Result& result) {
  if (result.verdict.bundle.empty()) return false;
  try {
    return !has_bundle(result) || read_bundle(out / result.verdict.bundle).name != result.name;
  } catch (const UsageError&) {
    return true;
  }
}

}  // namespace

std::vector<Result> resumed_results(RunRecord& record) {
  const fs::path out = record.options.out;
  const bool has_results = fs::is_regular_file(out / "results.jsonl") && !fs::is_empty(out / "results.jsonl");
  if (!has_results && !fs::exists(out / "run.json")) return {};
  const RunRecord earlier = read_run_file(out / "run.json").record;
  require_same_run(earlier, record);
  if (!has_results) return {};

  record.wall_seconds = earlier.wall_seconds;
  record.phase_seconds = earlier.phase_seconds;
  std::vector<Result> results = read_result_file(out / "results.jsonl").results;
  std::erase_if(results, [&](const Result& result) {
    const bool was_given_up = result.verdict.status == Status::skipped && !result.expected;
    return was_given_up || has_lost_its_bundle(out, result);
  });
  return results;
}

}  // namespace coopcheck
