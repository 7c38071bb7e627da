#include "reports/merge.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <thread>

#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/options.hpp"
#include "framework/os/parallel.hpp"
#include "reports/device_results.hpp"
#include "reports/finished_run.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

struct Input {
  fs::path folder;
  RunReport report;

  [[nodiscard]] const RunOptions& options() const { return report.record.options; }
};

// What one input holds of one device.
struct Piece {
  const Input* input;
  const RunDevice* device;

  [[nodiscard]] RunOptions options() const { return options_for(input->options(), device); }
  [[nodiscard]] Shard shard() const { return input->options().shard; }
  [[nodiscard]] const std::string& version() const { return version_for(input->report.record, *device); }
};

void require_same(bool same, const Input& one, const Input& other, std::string_view what) {
  if (same) return;
  throw UsageError(
      fmt::format("{} and {} do not match: they differ in {}", one.folder.string(), other.folder.string(), what));
}

void require_same_device(const Piece& one, const Piece& other) {
  const auto require = [&](bool same, std::string_view what) {
    require_same(same, *one.input, *other.input, fmt::format("{} of {}", what, one.device->slug));
  };
  require(one.version() == other.version(), "coopcheck's version for the run");
  require(one.device->capabilities == other.device->capabilities, "the driver or capabilities");
  require(one.device->lists_hash == other.device->lists_hash,
          "the baseline, skips, flakes, --expect or --accept-known-faults");
  for (const OptionChange& change :
       changes_between(one.options(), other.options(), {Bearing::verdict, Bearing::driver}))
    require(false, change.option);
  require(one.shard().count == other.shard().count, "the number of shards");
  // Runs without shards may each have cases of their own, as ctest's entries do.
  require(one.shard().count == 1 || one.device->plan_hash == other.device->plan_hash, "the selected cases");
}

// `pieces` are sorted by shard.
void require_each_shard_once(const std::vector<Piece>& pieces) {
  const uint32_t count = pieces.front().shard().count;
  if (count == 1) return;
  const std::string& slug = pieces.front().device->slug;
  const auto index = [](const Piece& piece) { return piece.shard().index; };
  if (const auto twice = std::ranges::adjacent_find(pieces, {}, index); twice != pieces.end()) {
    throw UsageError(fmt::format("shard {}/{} of {} is repeated: it is in {} and in {}", index(*twice), count, slug,
                                 twice[0].input->folder.string(), twice[1].input->folder.string()));
  }
  if (pieces.size() == count) return;
  size_t present = 0;
  while (present < pieces.size() && index(pieces[present]) == present + 1) ++present;
  throw UsageError(fmt::format("shard {}/{} of {} is missing: the folders hold {} of its {} shards", present + 1, count,
                               slug, pieces.size(), count));
}

void require_each_case_once(const std::vector<Piece>& pieces) {
  if (pieces.size() == 1) return;
  std::map<std::string_view, const Input*> seen;
  for (const auto& [input, device] : pieces) {
    for (const Result& result : input->report.results) {
      if (result.device != device->slug || !names_a_case(result)) continue;
      if (const auto [first, is_new] = seen.emplace(result.name, input); !is_new) {
        throw UsageError(fmt::format("{:?} of {} is repeated: it is in {} and in {}", result.name, device->slug,
                                     first->second->folder.string(), input->folder.string()));
      }
    }
  }
}

void add_device(RunReport& merged, const std::vector<Piece>& pieces) {
  for (const Piece& piece : pieces) require_same_device(pieces.front(), piece);
  require_each_shard_once(pieces);
  require_each_case_once(pieces);

  RunDevice& device = merged.record.devices.emplace_back(*pieces.front().device);
  for (const Piece& piece : std::span(pieces).subspan(1)) {
    device.planned_cases += piece.device->planned_cases;
    device.planned_pipelines += piece.device->planned_pipelines;
    if (piece.device->plan_hash != device.plan_hash) device.plan_hash.clear();
  }
  // Each piece has the given baseline with only its own changes. Writing the reports makes those of the others.
  merged.baselines[device.slug] = read_baseline(pieces.front().input->folder / "baselines" / (device.slug + ".csv"));
}

void add_record(RunRecord& merged, const RunRecord& record) {
  RunOptions& options = merged.options;
  for (const std::string& device : record.options.devices) add_distinct(options.devices, device);
  for (const std::string& filter : record.options.filters) add_distinct(options.filters, filter);
  for (const std::string& baseline : record.options.baselines) add_distinct(options.baselines, baseline);
  for (const std::string& note : record.notes) add_distinct(merged.notes, note);
  // With these, a rerun command finds all that it would find without.
  options.strict = options.strict || record.options.strict;
  options.validate = options.validate || record.options.validate;
  options.tier = std::min(options.tier, record.options.tier);
  options.timeout_seconds = std::max(options.timeout_seconds, record.options.timeout_seconds);
  merged.date = std::max(merged.date, record.date);
  merged.wall_seconds += record.wall_seconds;
  merged.peak_worker_bytes = std::max(merged.peak_worker_bytes, record.peak_worker_bytes);
  for (const auto& [phase, seconds] : record.phase_seconds) merged.phase_seconds[phase] += seconds;
}

// Devices may have been reached in different ways, and have run different tiers.
RunOptions options_of(const std::vector<Piece>& pieces) {
  RunOptions options = pieces.front().options();
  options.shard = {};
  for (const Piece& piece : pieces) options.tier = std::min(options.tier, piece.options().tier);
  return options;
}

// Links are never followed: they could lead anywhere on this machine.
bool holds_folder(fs::path folder, const fs::path& inner) {
  return std::ranges::all_of(
      inner, [&](const fs::path& step) { return fs::is_directory(fs::symlink_status(folder /= step)); });
}

void copy_bundle(const fs::path& from, const OutputFolder& out, const std::string& place) {
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from)) {
    if (fs::is_regular_file(entry.symlink_status()))
      files[entry.path().lexically_relative(from)] = read_file(entry.path(), 1024 * mebibyte);
  }
  out.write_all(place, files);
}

void adopt_bundle(MergedRuns& merged, const fs::path& folder, Result& result) {
  const bool named = has_bundle(result);
  const std::string source = std::exchange(result.verdict.bundle, {});
  if (!named) return;
  if (!holds_folder(folder, source)) {
    add_distinct(merged.report.record.notes, fmt::format("bundles are missing from {}", folder.string()));
    return;
  }
  std::string& target = result.verdict.bundle = source;
  while (!merged.bundles.emplace(target, folder / source).second) target += '_';
}

void adopt_write_up(MergedRuns& merged, const fs::path& folder, Result& result) {
  std::string& path = result.known_fault.write_up;
  const bool is_there = has_write_up(result) && holds_folder(folder, fs::path(path).parent_path()) &&
                        fs::is_regular_file(fs::symlink_status(folder / path));
  if (!is_there) path.clear();
  if (is_there && !merged.write_ups.contains(path)) merged.write_ups[path] = read_file(folder / path, mebibyte);
}

void move_results(std::vector<Input>& inputs, MergedRuns& merged) {
  size_t total = 0;
  for (const Input& input : inputs) total += input.report.results.size();
  merged.report.results.reserve(total);
  std::set<std::tuple<std::string, std::string, std::string>> runners_own;
  for (Input& input : inputs) {
    for (Result& result : std::exchange(input.report.results, {})) {
      // Every shard finds the same lost support.
      if (!names_a_case(result) && !runners_own.emplace(result.device, result.name, result.verdict.message).second)
        continue;
      adopt_bundle(merged, input.folder, result);
      adopt_write_up(merged, input.folder, result);
      merged.report.results.push_back(std::move(result));
    }
  }
}

}  // namespace

MergedRuns merge_runs(std::span<const fs::path> folders, const fs::path& out) {
  std::vector<Input> inputs;
  for (const fs::path& folder : folders) {
    std::error_code absent;
    if (fs::equivalent(folder, out, absent)) {
      throw UsageError(fmt::format("--out {} would overwrite one of the runs", out.string()));
    }
    inputs.push_back({folder});
  }
  in_parallel(inputs.size(), std::max(std::thread::hardware_concurrency(), 1U),
              [&](size_t i) { inputs[i].report = read_finished_run(inputs[i].folder); });
  std::ranges::sort(inputs, {}, [](const Input& input) { return std::tie(input.options().shard.index, input.folder); });

  const RunRecord& first = inputs.front().report.record;
  RunReport merged{.record = {.version = first.version, .options = first.options}};
  merged.record.options.out = out.string();
  merged.record.options.shard = {};
  std::map<std::string_view, std::vector<Piece>> pieces;
  for (const Input& input : inputs) {
    // A report has one seed, and its rerun commands rely on it.
    require_same(input.options().seed == first.options.seed, inputs.front(), input, "--seed");
    add_record(merged.record, input.report.record);
    for (const RunDevice& device : input.report.record.devices) pieces[device.slug].push_back({&input, &device});
  }
  if (std::ranges::any_of(inputs, [](const Input& input) { return input.options().filters.empty(); })) {
    merged.record.options.filters.clear();
  }
  std::vector<std::string> versions;
  for (const auto& [slug, of_device] : pieces) {
    add_device(merged, of_device);
    add_distinct(versions, of_device.front().version());
    if (pieces.size() == 1) continue;
    merged.record.devices.back().own_options = options_of(of_device);
    merged.record.devices.back().own_version = of_device.front().version();
  }
  std::ranges::sort(versions);
  if (!versions.empty()) merged.record.version = fmt::to_string(fmt::join(versions, " and "));

  MergedRuns runs{std::move(merged)};
  move_results(inputs, runs);
  return runs;
}

void write_merged(MergedRuns& merged, const OutputFolder& out) {
  for (Result& result : merged.report.results) {
    std::string& place = result.verdict.bundle;
    if (place.empty()) continue;
    const fs::path& source = merged.bundles.at(place);
    place = out.unused(place);
    copy_bundle(source, out, place);
  }
  for (const auto& [path, text] : merged.write_ups) out.write(path, text);
  write_whole_run(merged.report, out);
}

}  // namespace coopcheck
