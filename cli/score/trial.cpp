#include "cli/score/trial.hpp"

#include <fmt/format.h>
#include <reproc/run.h>

#include <array>

#include "framework/files/result_file.hpp"
#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/run.hpp"
#include "framework/os/os.hpp"

namespace coopcheck {
namespace {

std::vector<std::string> command_of(const Trial& trial) {
  std::vector<std::string> command{os::own_executable().string(),
                                   "run",
                                   "--device=reference",
                                   "--tier=quick",
                                   "--out=" + trial.out.string(),
                                   "--shard=" + trial.shard,
                                   fmt::format("--jobs={}", trial.jobs),
                                   fmt::format("--timeout={}", trial.timeout_seconds)};
  if (trial.strict) command.emplace_back("--strict");
  if (trial.fail_fast) command.emplace_back("--fail-fast");
  for (const std::string& filter : trial.filters) command.push_back("--filter=" + filter);
  return command;
}

int append_output(REPROC_STREAM /*stream*/, const uint8_t* bytes, size_t size, void* text) {
  static_cast<std::string*>(text)->append(bytes, bytes + size);
  return 0;
}

// Returns the exit status.
int run_child(const Trial& trial, std::string& error_output) {
  const std::vector<std::string> command = command_of(trial);
  std::vector<const char*> argv(command.size() + 1);
  std::ranges::transform(command, argv.begin(), [](const std::string& word) { return word.c_str(); });
  const std::array<const char*, 2> environment{trial.setting.empty() ? nullptr : trial.setting.c_str(), nullptr};
  reproc_options options{};
  options.env.extra = environment.data();
  options.redirect.err.type = REPROC_REDIRECT_PIPE;
  const int status = reproc_run_ex(argv.data(), options, REPROC_SINK_NULL, {append_output, &error_output});
  if (status < 0) throw UsageError(fmt::format("cannot run {}: {}", command.front(), reproc_strerror(status)));
  return status;
}

}  // namespace

void isolate_trials() {
  for (const char* const name : {"FAULT", "VARIATION", "SURVEY", "STRICT", "BASELINE", "SKIPS", "FLAKES", "EXPECT"}) {
    os::set_environment(std::string("COOPCHECK_") + name, std::nullopt);
  }
}

std::vector<Result> run_trial(const Trial& trial) {
  const std::filesystem::path log = trial.out / "results.jsonl";
  std::filesystem::remove(log);
  std::string error_output;
  const int status = run_child(trial, error_output);
  std::vector<Result> results;
  const bool ended_normally = status <= exit_code::nothing_ran;
  if (ended_normally && std::filesystem::exists(log)) results = read_result_file(log).results;
  // A run that gave up half way also exits with this code, but has no `error` to show for it.
  const auto is_error = [](const Result& result) { return result.verdict.status == Status::error; };
  if (results.empty() || (status == exit_code::broken && std::ranges::none_of(results, is_error))) {
    throw UsageError(
        fmt::format("the run in {} {}:\n{}", trial.out.string(), os::describe_exit(status), trimmed(error_output)));
  }
  return results;
}

}  // namespace coopcheck
