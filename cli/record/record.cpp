#include <fmt/format.h>

#include "cli/check/fingerprint.hpp"
#include "cli/record/commands.hpp"
#include "cli/record/journal.hpp"
#include "cli/run/setup.hpp"
#include "framework/bundle/replay.hpp"
#include "framework/files/recording_files.hpp"
#include "framework/os/child.hpp"
#include "framework/os/os.hpp"

namespace coopcheck {
namespace {

// The user's own layers stay, nearer to the driver.
std::string in_front(const std::string& name, const std::string& value) {
  const std::string others = os::environment(name).value_or("");
  return fmt::format("{}={}{}{}", name, value, others.empty() ? "" : ":", others);
}

std::vector<std::string> variables_for(const RunOptions& options, const RecordOptions& record) {
  const std::filesystem::path manifest = os::own_executable().parent_path().parent_path() / "lib/coopcheck_layer.json";
  if (!exists(manifest)) throw UsageError("the recording layer is missing from the lib folder beside coopcheck's");
  const std::optional<DriverSource> source = own_source(options.devices.front());
  if (options.devices.size() > 1 || (!source && options.devices.front() != "all"))
    throw UsageError("the program chooses its own device; --device takes only bundled, reference or reference:PROFILE");
  std::vector<std::string> variables = open_request(source.value_or(DriverSource{}), options).selection;
  variables.insert(
      variables.end(),
      {"COOPCHECK_RECORD=" + std::filesystem::absolute(options.out).string(), "COOPCHECK_RECORD_EACH=" + record.each,
       "COOPCHECK_RECORD_ONLY=" + record.only, in_front("VK_INSTANCE_LAYERS", recording::layer_name),
       in_front(os::environment("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH", manifest)});
  return variables;
}

NamedFingerprint probed(const Journal& journal, const Target& target, const RunOptions& options) {
  BundleRunner runner(target, options);
  Prober prober(target.capabilities, runner);
  NamedFingerprint all;
  std::set<std::string> seen;
  for (const RecordedDispatch& dispatch : journal.dispatches) {
    if (!seen.insert(dispatch.pipeline_id).second) continue;
    try {
      for (const auto& [entry, summation] : prober.fingerprint_for(pipeline_of(journal, dispatch)))
        all[name_of(entry)] = summation;
    } catch (const std::exception&) {
      continue;  // `check` says what is wrong with this pipeline.
    }
  }
  return all;
}

void add_fingerprints(const std::vector<Journal>& journals, const OutputFolder& out, const RunOptions& options) {
  std::vector<Target> targets;
  for (const Journal& journal : journals) {
    if (journal.dispatches.empty() || journal.device.identity.simulated() || journal.device.entries.empty()) continue;
    if (targets.empty()) targets = chosen_targets(options);
    const auto target =
        std::ranges::find(targets, journal.device.identity, [](const Target& x) { return x.capabilities.identity; });
    if (target == targets.end()) continue;
    out.write(journal.folder.filename() / recording::fingerprint_file,
              fingerprint_to_json(probed(journal, *target, options)));
  }
}

}  // namespace

int record_command(const RunOptions& options, const RecordOptions& record) {
  const std::vector<std::string> variables = variables_for(options, record);
  const OutputFolder out(options.out, "record");
  out.require_empty();
  os::catch_interruptions();
  const int status = os::run_in_foreground(record.program, variables);
  const std::vector<Journal> journals = read_journals(out.path());
  size_t dispatches = 0;
  for (const Journal& journal : journals) {
    dispatches += journal.dispatches.size();
    for (const std::string& remark : journal.remarks) fmt::print(stderr, "coopcheck: {}\n", remark);
  }
  if (journals.empty()) {
    fmt::print(stderr, "coopcheck: nothing was recorded: the program created no Vulkan device through the loader\n");
    return status != 0 ? status : exit_code::broken;
  }
  out.write("README.txt", fmt::format("`coopcheck check` judges this folder.\n{}\n", recording::warning));
  try {
    if (os::interruption() == 0) add_fingerprints(journals, out, options);
  } catch (const UsageError& problem) {
    fmt::print(stderr, "coopcheck: it is not known how the device sums: {}\n", problem.what());
  }
  fmt::print(stderr, "coopcheck: {} dispatches are recorded in {}, for `coopcheck check`.\n{}\n", dispatches,
             options.out, recording::warning);
  return status;
}

}  // namespace coopcheck
