#include "cli/run/out_folder.hpp"

#include <fmt/format.h>

#include <fstream>

#include "cli/run/setup.hpp"
#include "framework/bundle/bundle_file.hpp"
#include "framework/files/run_file.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/driver_log.hpp"
#include "reports/finished_run.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> reports_of(const fs::path& out, const std::vector<RunDevice>& devices) {
  std::vector<fs::path> paths{out / "junit.xml", out / "index.html", out / "matrix.md"};
  for (const RunDevice& device : devices) {
    paths.push_back(out / "capabilities" / (device.slug + ".json"));
    paths.push_back(out / "baselines" / (device.slug + ".csv"));
  }
  return paths;
}

// A run writes run.json before any report, so that names every one that the run may have left.
std::optional<RunRecord> earlier_record(const fs::path& out) {
  try {
    if (fs::is_regular_file(out / "run.json")) return read_run_file(out / "run.json").record;
  } catch (const UsageError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

// Whether it is empty or starts as one of coopcheck's JSON files does.
bool looks_like_ours(const fs::path& path) {
  std::string start(24, '\0');
  const std::streamsize size = std::ifstream(path).read(start.data(), std::ssize(start)).gcount();
  return size == 0 || start.find("\"format_version\"") != std::string::npos;
}

void refuse_to_replace(const fs::path& path) {
  if (!fs::is_regular_file(path)) return;
  throw UsageError(
      fmt::format("{} is not from a run of coopcheck, and a report would replace it; move it, or choose "
                  "another --out",
                  path.string()));
}

// The user may feed one run's baseline or capability file to the next, and must not lose it if that one is killed.
bool is_input(const RunOptions& options, const fs::path& path) {
  const auto names_it = [&](const std::string& argument) {
    std::error_code absent;
    return fs::equivalent(device_and_file(argument).second, path, absent);
  };
  return std::ranges::any_of(options.baselines, names_it) || std::ranges::any_of(options.expectations, names_it);
}

bool claim_once(const fs::path& folder) {
  static std::set<fs::path> claimed;  // A second lock would wait for this process's own.
  const fs::path path = fs::canonical(folder);
  return claimed.contains(path) || (os::claim_folder(path) && claimed.insert(path).second);
}

}  // namespace

void claim_out_folder(const std::string& out) {
  std::error_code cause;
  fs::create_directories(out, cause);
  if (cause) throw UsageError(fmt::format("cannot create the folder {}: {}", out, cause.message()));
  if (!claim_once(out)) throw UsageError(fmt::format("another run is using {}; give each its own --out", out));
}

void mark_earlier_run_stale(const std::string& out) {
  if (!earlier_record(out) || !claim_once(out)) return;
  write_file_atomically(fs::path(out) / stale_mark,
                        "The reports here are old: a later run into this folder has not started.\n");
}

void clear_earlier_run(const RunRecord& record, const std::vector<Result>& kept) {
  const RunOptions& options = record.options;
  const std::vector<RunDevice>& devices = record.devices;
  const fs::path out = options.out;
  const std::optional<RunRecord> earlier = earlier_record(out);
  for (const fs::path& path : {out / "run.json", out / "results.jsonl"}) {
    if (!earlier && fs::is_regular_file(path) && !looks_like_ours(path)) refuse_to_replace(path);
  }
  // With only results.jsonl left to show for an earlier run, take it to have had this run's devices.
  std::vector<fs::path> stale;
  if (earlier || fs::exists(out / "results.jsonl")) stale = reports_of(out, earlier ? earlier->devices : devices);
  for (const fs::path& path : reports_of(out, devices)) {
    if (std::ranges::count(stale, path) == 0 && !is_input(options, path)) refuse_to_replace(path);
  }

  for (const fs::path& path : stale) {
    if (fs::is_regular_file(path) && !is_input(options, path)) fs::remove(path);
  }
  for (const RunDevice& device : earlier&& kept.empty() ? earlier->devices : std::vector<RunDevice>{}) {
    fs::remove(driver_log_path(out, device.slug));
  }
  std::set<std::string> bundles;
  for (const Result& result : kept) bundles.insert(result.verdict.bundle);
  remove_bundles(out, bundles);
  if (kept.empty()) fs::remove(out / "run.json");
  fs::remove(out / stale_mark);
}

}  // namespace coopcheck
