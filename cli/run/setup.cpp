#include "cli/run/setup.hpp"

#include <fmt/format.h>

#include "framework/bundle/bundle_file.hpp"
#include "framework/files/profile_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/launch.hpp"

namespace coopcheck {

std::vector<Target> chosen_targets(const RunOptions& options) {
  const Lister lister = [&](const DriverSource& source) { return list_devices(source, options); };
  std::vector<std::string> notes;
  std::vector<Target> targets = resolve_targets(options, lister, notes);
  for (const std::string& note : notes) fmt::print(stderr, "coopcheck: {}\n", note);
  return targets;
}

void play_own_device(RunOptions& options) {
  const std::filesystem::path profile = std::filesystem::path(options.bundle) / bundle_device_file;
  if (os::environment("COOPCHECK_PROFILE") || !is_regular_file(symlink_status(profile))) return;
  std::ranges::replace(options.devices, "reference", "reference:" + profile.string());
}

int worse_exit_code(int one, int other) {
  return one == exit_code::nothing_ran ? other : (other == exit_code::nothing_ran ? one : std::max(one, other));
}

void require_new_folder(const std::filesystem::path& folder) {
  if (!exists(folder) || (is_directory(folder) && is_empty(folder))) return;
  throw UsageError(fmt::format("{} is not empty; choose another --out", folder.string()));
}

void choose_jobs(RunOptions& options, const std::vector<Target>& targets) {
  if (options.jobs != 0) return;
  constexpr uint64_t bytes_a_job = uint64_t{512} << 20U;
  const protocol::Alive& far = targets.front().machine;
  const uint64_t far_jobs = std::clamp<uint64_t>(far.memory_bytes / bytes_a_job, 1, std::clamp(far.cores, 1U, 1024U));
  options.jobs = is_launched(options.agent) ? static_cast<uint32_t>(far_jobs) : os::usable_cores();
}

std::vector<std::string> driver_variables() {
  std::vector<std::string> settings;
  for (const char* name : {"VK_DRIVER_FILES", "VK_ADD_DRIVER_FILES", "VK_ICD_FILENAMES", "COOPCHECK_FAULT",
                           "COOPCHECK_VARIATION", "COOPCHECK_MISBEHAVE"}) {
    if (const auto value = os::environment(name)) settings.push_back(fmt::format("{}={}", name, *value));
  }
  return settings;
}

std::pair<std::string, std::string> device_and_file(const std::string& argument) {
  std::error_code unreadable;
  const size_t equals = argument.find('=');
  if (equals == std::string::npos || std::filesystem::exists(argument, unreadable)) return {"", argument};
  return {argument.substr(0, equals), argument.substr(equals + 1)};
}

std::vector<Expectation> chosen_expectations(const RunOptions& options) {
  std::vector<Expectation> expectations;
  for (const std::string& argument : options.expectations) {
    const auto [device, file] = device_and_file(argument);
    expectations.push_back({device, file, read_expected_file(file)});
  }
  return expectations;
}

std::map<std::string, Baseline> chosen_baselines(const RunOptions& options, const std::vector<Target>& targets) {
  // By slug; the empty one is for devices that have none of their own.
  std::map<std::string, std::filesystem::path> files;
  for (const std::string& argument : options.baselines) {
    const auto [device, file] = device_and_file(argument);
    if (!files.emplace(device.empty() ? "" : target_named(targets, device).slug, file).second) {
      throw UsageError(fmt::format("--baseline {}: a device can have only one baseline", argument));
    }
  }
  std::map<std::string, Baseline> baselines;
  for (const Target& target : targets) {
    const auto file = files.find(files.contains(target.slug) ? target.slug : "");
    if (file != files.end()) {
      baselines[target.slug] = read_baseline(file->second);
    } else {
      baselines[target.slug] = target.source.is_bundled() ? read_baseline(bundled_baseline()) : Baseline{};
    }
  }
  return baselines;
}

}  // namespace coopcheck
