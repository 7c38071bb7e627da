#include <fmt/format.h>

#include <cmath>

#include "cli/run/commands.hpp"
#include "cli/run/setup.hpp"
#include "framework/files/run_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/options.hpp"
#include "framework/os/child.hpp"
#include "framework/os/clock.hpp"
#include "framework/os/os.hpp"
#include "reports/device_results.hpp"

namespace coopcheck {
namespace {

struct Timed {
  double seconds = 0;
  std::string first_line;
};

// Times a whole run of this program, from its start to its exit.
Timed time_command(std::vector<std::string> command, const AgentPlace& place) {
  const std::vector<std::string> flags = words_of({Bearing::machine, Bearing::driver}, {.agent = place});
  command.insert(command.end(), flags.begin(), flags.end());
  command.insert(command.begin(), os::own_executable());
  const Clock::time_point start = Clock::now();
  const os::Finished finished = os::run_to_end(command, HUGE_VAL);
  // Failures take their time too, but a run that broke off has none to report.
  if (finished.status > exit_code::unexpected) {
    throw UsageError(
        fmt::format("`coopcheck {}` {}\n{}", command[1], os::describe_exit(finished.status), finished.errors));
  }
  return {seconds_since(start), finished.output.substr(0, finished.output.find('\n'))};
}

void print_tier(const Target& target, Tier tier, uint32_t shards, const RunOptions& options) {
  const std::string tier_name(name_of(tier));
  const std::string label = shards == 1 ? tier_name : fmt::format("{}_1_of_{}", tier_name, shards);
  const std::filesystem::path out = std::filesystem::path(options.out) / target.slug / label;
  std::vector<std::string> command{"run",
                                   "--device=" + target.selector,
                                   "--tier=" + tier_name,
                                   fmt::format("--shard=1/{}", shards),
                                   fmt::format("--jobs={}", options.jobs),
                                   "--out=" + out.string()};
  for (const std::string& baseline : options.baselines) command.push_back("--baseline=" + baseline);
  const Timed timed = time_command(command, options.agent);
  const RunFile run = read_run_file(out / "run.json");
  const Tally& totals = run.totals.begin()->second;
  fmt::print("| {} | {} | {} | {:.1f} | {} | {} | {} | {:.0f}% | {:.0f}% | {} |\n", target.slug, label, options.jobs,
             timed.seconds, totals.judged(), run.record.devices.front().planned_pipelines, totals.failures(),
             100 * own_work_share(run.record), 100 * busy_share(run.record), run.record.peak_worker_bytes / 1'000'000);
  std::fflush(stdout);
}

void print_latencies(const Target& target, const RunOptions& options) {
  const std::string out = (std::filesystem::path(options.out) / target.slug / "one_case").string();
  const std::string name =
      time_command({"list", "--device", target.selector, "--filter", "khr.mul_add"}, options.agent).first_line;
  const double start = time_command({"devices", "--device", target.selector}, options.agent).seconds;
  const double list = time_command({"list", "--device", target.selector, "--tier", "full"}, options.agent).seconds;
  const double one =
      time_command({"run", "--device", target.selector, "--filter", name, "--out", out}, options.agent).seconds;
  fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} |\n", target.slug, start, list, one);
}

}  // namespace

int benchmark_command(RunOptions options, const std::vector<Tier>& tiers) {
  os::catch_interruptions();
  const std::vector<Target> targets = chosen_targets(options);
  choose_jobs(options, targets);
  for (const char* variable : {"MESA_SHADER_CACHE_DISABLE=true", "__GL_SHADER_DISK_CACHE=0"}) {
    options.agent.environment.emplace_back(variable);
  }
  fmt::print(
      "| Device | Tier | Jobs | Seconds | Cases run | Pipelines | Failures | Own work | Cores busy | Agent MB |\n");
  fmt::print("|---|---|---|---|---|---|---|---|---|---|\n");
  for (const Target& target : targets) {
    for (const Tier tier : tiers) {
      print_tier(target, tier, 1, options);
      // A tenth of every family shows how time and memory grow.
      if (tier == Tier::full) print_tier(target, tier, 10, options);
    }
  }
  fmt::print("\n| Device | `devices`, s | `list --tier full`, s | One case, s |\n|---|---|---|---|\n");
  for (const Target& target : targets) print_latencies(target, options);
  return exit_code::success;
}

}  // namespace coopcheck
