#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/run/setup.hpp"
#include "framework/files/run_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/runner/child.hpp"

namespace coopcheck {
namespace {

struct Timed {
  double seconds = 0;
  std::string first_word;
};

// Times a whole run of this program, from its start to its exit.
Timed time_command(const std::vector<std::string>& arguments) {
  const Clock::time_point start = Clock::now();
  Child child(arguments);
  Timed timed;
  while (!child.ended()) {
    Child::wait_for_any({&child});
    for (const Message& line : child.take_messages()) {
      if (timed.first_word.empty()) timed.first_word = line.kind;
    }
  }
  timed.seconds = seconds_since(start);
  // Failures take their time too, but a run that broke off has none to report.
  if (const int status = child.stop(); status > exit_code::unexpected) {
    throw UsageError(fmt::format("`coopcheck {}` {}{}", arguments[0], os::describe_exit(status), child.stderr_note()));
  }
  return timed;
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
  const Timed timed = time_command(command);
  const RunFile run = read_run_file(out / "run.json");
  const Tally& totals = run.totals.begin()->second;
  fmt::print("| {} | {} | {} | {:.1f} | {} | {} | {} | {:.0f}% | {:.0f}% | {} |\n", target.slug, label, options.jobs,
             timed.seconds, totals.judged(), run.record.devices.front().planned_pipelines, totals.failures(),
             100 * own_work_share(run.record), 100 * busy_share(run.record), run.record.peak_worker_bytes / 1'000'000);
  std::fflush(stdout);
}

void print_latencies(const Target& target, const RunOptions& options) {
  const std::string out = (std::filesystem::path(options.out) / target.slug / "one_case").string();
  const std::string name = time_command({"list", "--device", target.selector, "--filter", "khr.mul_add"}).first_word;
  const double start = time_command({"devices", "--device", target.selector}).seconds;
  const double list = time_command({"list", "--device", target.selector, "--tier", "full"}).seconds;
  const double one = time_command({"run", "--device", target.selector, "--filter", name, "--out", out}).seconds;
  fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} |\n", target.slug, start, list, one);
}

}  // namespace

int benchmark_command(const RunOptions& options, const std::vector<Tier>& tiers) {
  os::set_environment("MESA_SHADER_CACHE_DISABLE", "true");
  os::set_environment("__GL_SHADER_DISK_CACHE", "0");
  const std::vector<Target> targets = chosen_targets(options);
  fmt::print(
      "| Device | Tier | Jobs | Seconds | Cases run | Pipelines | Failures | Own work | Cores busy | Worker MB |\n");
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
