#include "cli/run/setup.hpp"

#include <fmt/format.h>

#include "framework/files/profile_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/runner/worker_handle.hpp"

namespace coopcheck {

std::vector<Target> chosen_targets(const RunOptions& options) {
  const Lister lister = [&](const DriverSource& source) {
    return options.in_process ? list_in_this_process(source)
                              : list_in_child_process(source, std::max(options.timeout_seconds, least_start_seconds));
  };
  std::vector<std::string> notes;
  std::vector<Target> targets = resolve_targets(options.devices, lister, notes);
  for (const std::string& note : notes) fmt::print(stderr, "coopcheck: {}\n", note);
  return targets;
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
