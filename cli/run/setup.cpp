#include "cli/run/setup.hpp"

#include <fmt/ranges.h>

#include "framework/bundle/bundle_file.hpp"
#include "framework/files/profile_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/launch.hpp"

namespace coopcheck {

std::vector<Target> chosen_targets(const RunOptions& options) {
  const Lister lister = [&](const DriverSource& source) {
    // The loader would bury what is wrong with a profile among its own errors.
    const std::filesystem::path profile = source.name.substr(source.name.find(':') + 1);
    if (source.is_reference() && profile.has_extension() && is_regular_file(profile)) read_profile_file(profile);
    return list_devices(source, options);
  };
  std::vector<std::string> notes;
  std::vector<Target> targets = resolve_targets(options, lister, notes);
  for (const std::string& note : notes) fmt::print(stderr, "coopcheck: {}\n", note);
  return targets;
}

RunOptions completed(RunOptions options, const std::string& default_device) {
  if (options.devices.empty()) options.devices = {default_device};
  const AgentPlace& agent = options.agent;
  const std::array places{!agent.launch.empty(), !agent.ssh.empty(), agent.adb.has_value(), options.in_process};
  if (std::ranges::count(places, true) > 1)
    throw UsageError("--launch (or COOPCHECK_LAUNCH), --ssh, --adb and --in-process exclude each other");
  for (const std::string& setting : agent.environment) {
    if (setting.find('=') == std::string::npos || setting.starts_with('='))
      throw UsageError(fmt::format("--driver-env takes NAME=VALUE, not '{}'", setting));
  }
  // These choose the driver, or plant faults in it.
  for (const char* name :
       {"VK_DRIVER_FILES", "VK_ADD_DRIVER_FILES", "VK_ICD_FILENAMES", "VK_LOADER_DRIVERS_SELECT",
        "VK_LOADER_DRIVERS_DISABLE", "COOPCHECK_FAULT", "COOPCHECK_VARIATION", "COOPCHECK_MISBEHAVE"}) {
    if (const auto value = os::environment(name)) options.variables.push_back(fmt::format("{}={}", name, *value));
  }
  return options;
}

Paths inputs_of(const RunOptions& options) {
  Paths inputs{options.caselist};
  for (const auto* list : {&options.baselines, &options.expectations, &options.skips, &options.flakes}) {
    for (const std::string& argument : *list) inputs.emplace_back(device_and_file(argument).second);
  }
  for (const std::string& device : options.devices) {
    if (device.starts_with("reference:")) inputs.emplace_back(device.substr(device.find(':') + 1));
  }
  inputs.emplace_back(os::environment("COOPCHECK_PROFILE").value_or(""));
  std::erase_if(inputs, [](const std::filesystem::path& path) { return !is_regular_file(path); });
  return inputs;
}

void play_own_device(RunOptions& options, const std::filesystem::path& bundle) {
  const std::filesystem::path profile = bundle / bundle_device_file;
  if (os::environment("COOPCHECK_PROFILE") || !is_regular_file(symlink_status(profile))) return;
  std::ranges::replace(options.devices, "reference", "reference:" + profile.string());
}

void allow_on_reference_driver(RunOptions& options, const std::vector<std::string>& rules) {
  if (!rules.empty()) options.agent.environment.push_back(fmt::format("COOPCHECK_ALLOW={}", fmt::join(rules, ",")));
}

int worse_exit_code(int one, int other) {
  return one == exit_code::nothing_ran ? other : (other == exit_code::nothing_ran ? one : std::max(one, other));
}

void choose_jobs(RunOptions& options, const std::vector<Target>& targets) {
  if (options.jobs != 0) return;
  constexpr uint64_t bytes_a_job = uint64_t{512} << 20U;
  const protocol::Alive& far = targets.front().machine;
  const uint64_t far_jobs = std::clamp<uint64_t>(far.memory_bytes / bytes_a_job, 1, std::clamp(far.cores, 1U, 1024U));
  options.jobs = is_launched(options.agent) ? static_cast<uint32_t>(far_jobs) : os::usable_cores();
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
