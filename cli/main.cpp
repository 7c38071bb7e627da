#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/check/check.hpp"
#include "cli/commands.hpp"
#include "cli/fuzz/fuzz.hpp"
#include "cli/reduce/reduce.hpp"
#include "cli/report_commands.hpp"
#include "cli/run/failed_cases.hpp"
#include "cli/run/out_folder.hpp"
#include "cli/run/setup.hpp"
#include "cli/score/score.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"
#include "framework/select/shard.hpp"

namespace coopcheck {
namespace {

// The options, and those that still need a step to become part of them.
struct Arguments {
  RunOptions run{.jobs = 0};
  std::string tier = "quick";
  std::string shard = "1/1";
  std::string default_device = "all";
  std::string subfolder;
  std::string name;
  std::string out;  // Of the commands that have no default for it.
  bool json = false;
  bool is_long = false;
  double reduce_seconds = 600;
  FuzzOptions fuzz;
  CheckOptions check;
  std::vector<std::string> run_folders;
  std::vector<std::string> pairs;

  [[nodiscard]] RunOptions options() const {
    RunOptions options = run;
    if (tier != "quick" && tier != "full") throw UsageError(fmt::format("the tier is quick or full, not '{}'", tier));
    options.tier = tier == "full" ? Tier::full : Tier::quick;
    options.shard = shard_named(shard);
    if (options.devices.empty()) options.devices = {default_device};
    if (!subfolder.empty()) options.out = (std::filesystem::path(options.out) / subfolder).string();
    const AgentPlace& agent = options.agent;
    const int places = (agent.launch.empty() ? 0 : 1) + (agent.ssh.empty() ? 0 : 1) + (agent.adb ? 1 : 0);
    if (places + (options.in_process ? 1 : 0) > 1) {
      throw UsageError("--launch (or COOPCHECK_LAUNCH), --ssh, --adb and --in-process exclude each other");
    }
    for (const std::string& setting : agent.environment) {
      if (setting.find('=') == std::string::npos || setting.starts_with('=')) {
        throw UsageError(fmt::format("--driver-env takes NAME=VALUE, not '{}'", setting));
      }
    }
    options.variables = driver_variables();
    return options;
  }
};

// A repeatable option takes one value each time, so that a stray word is an error.
CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                      const std::string& help) {
  return command.add_option(name, values, help)->allow_extra_args(false);
}

void add_device(CLI::App& command, Arguments& arguments) {
  add_list(command, "--device", arguments.run.devices,
           "all (the default), auto, an index, a part of a name, bundled or reference[:PROFILE]")
      ->envname("COOPCHECK_DEVICE");
  AgentPlace& agent = arguments.run.agent;
  command.add_option("--launch", agent.launch, "A shell command that starts an agent; {agent} is the local one")
      ->envname("COOPCHECK_LAUNCH");
  command.add_option("--ssh", agent.ssh, "Copy an agent to this host, and run it there");
  const auto take_serial = [&agent](const std::string& serial) { agent.adb = serial; };
  command
      .add_option_function<std::string>("--adb", take_serial,
                                        "Likewise for an Android device, or the one of this serial")
      ->expected(0, 1);
  add_list(command, "--driver-env", agent.environment, "NAME=VALUE: a variable for the driver, wherever it runs");
}

void add_tier(CLI::App& command, Arguments& arguments) {
  // CLI11 would pass over a bad value from the environment if a validator rejected it, so options() checks this one.
  command.add_option("--tier", arguments.tier, "quick (the default) or full")->envname("COOPCHECK_TIER");
}

void add_selection(CLI::App& command, Arguments& arguments) {
  add_device(command, arguments);
  add_tier(command, arguments);
  add_list(command, "--filter", arguments.run.filters, "A glob over case names; a leading ! excludes");
  command.add_option("--caselist", arguments.run.caselist, "A file of exact case names, one a line, of any tier");
  command.add_flag("--throughput", arguments.run.throughput, "Also measure each entry's peak rate");
  command.add_option("--shard", arguments.shard, "I/N: the I-th of N even parts, from 1");
}

void add_validate(CLI::App& command, RunOptions& run) {
  command.add_flag("--validate", run.validate, "Run under the Khronos validation layer");
}

void add_compile_only(CLI::App& command, RunOptions& run) {
  command.add_flag("--compile-only", run.compile_only, "Create every pipeline, and dispatch nothing");
}

void add_timeout(CLI::App& command, double& seconds, const std::string& of_what) {
  command.add_option("--timeout", seconds, "Seconds that one " + of_what + " may take")
      ->check(CLI::Range(0.001, 1e6))
      ->capture_default_str();
}

void add_isolation(CLI::App& command, RunOptions& run) {
  add_timeout(command, run.timeout_seconds, "case");
  command.add_flag("--in-process", run.in_process, "Run the agent on a thread, for debuggers");
}

void add_baseline(CLI::App& command, RunOptions& run) {
  add_list(command, "--baseline", run.baselines, "[DEVICE=]FILE of known failures, in deqp-runner's format")
      ->envname("COOPCHECK_BASELINE");
}

// What decides whether a result is expected.
void add_gating(CLI::App& command, RunOptions& run) {
  command.add_option("--seed", run.seed, "Chooses the input data")->envname("COOPCHECK_SEED")->capture_default_str();
  command.add_flag("--strict", run.strict, "Make warnings failures")->envname("COOPCHECK_STRICT");
  add_validate(command, run);
  add_baseline(command, run);
  add_list(command, "--skips", run.skips, "A file of patterns, one a line, for cases that must not run")
      ->envname("COOPCHECK_SKIPS");
  add_list(command, "--flakes", run.flakes, "A file of patterns, one a line, for cases that may pass or fail")
      ->envname("COOPCHECK_FLAKES");
  add_list(command, "--expect", run.expectations, "[DEVICE=]FILE of capabilities that must all still be there")
      ->envname("COOPCHECK_EXPECT");
}

void add_run_options(CLI::App& command, Arguments& arguments) {
  RunOptions& run = arguments.run;
  add_selection(command, arguments);
  add_gating(command, run);
  add_isolation(command, run);
  command.add_option("--out", run.out, "The folder for the reports")->envname("COOPCHECK_OUT")->capture_default_str();
  add_compile_only(command, run);
  command.add_option("--jobs", run.jobs, "How many cases run at once; by default the device's machine decides")
      ->check(CLI::Range(1, 1024));
  command
      .add_option("--max-losses", run.max_losses,
                  "Give up after this many crashes, where a hang counts as 10; 0 never does")
      ->capture_default_str();
  command.add_option("--workers", run.workers, "How many agents share the jobs; by default the device decides")
      ->check(CLI::Range(1, 1024));
  command.add_option("--rerun-failed", run.rerun_failed, "Run only what turned the run in this folder red")
      ->check(CLI::ExistingDirectory)
      ->excludes("--caselist");
  command.add_option("--repeat", run.repeat, "Run each case so many times; one that passes and fails is unstable")
      ->check(CLI::Range(1, 10000));
  command.add_flag("--fail-fast", run.fail_fast, "Stop at the first unexpected result");
  command.add_flag("--resume", run.resume, "Continue the run in --out, if there is one");
  // For ctest's entries, which cannot give a default for a variable that the user may set.
  command.add_option("--default-device", arguments.default_device)->group("");
  command.add_option("--subfolder", arguments.subfolder)->group("");
}

void add_bundle(CLI::App& command, Arguments& arguments) {
  command.add_option("BUNDLE_DIR", arguments.run.bundle, "A folder under a run's failures/")
      ->required()
      ->check(CLI::ExistingDirectory);
}

void add_show_options(CLI::App& command, Arguments& arguments) {
  command.add_option("NAME", arguments.name, "A case's exact name")->required();
  add_device(command, arguments);
  command.add_option("--seed", arguments.run.seed, "Chooses the input data")->envname("COOPCHECK_SEED");
  command.add_option("--out", arguments.out, "A new folder for the case's bundle");
}

void add_reduce_options(CLI::App& command, Arguments& arguments) {
  command.add_option("NAME", arguments.name, "A failing case's exact name, or a bundle's folder")->required();
  add_device(command, arguments);
  add_compile_only(command, arguments.run);
  add_timeout(command, arguments.run.timeout_seconds, "dispatch");
  command.add_option("--seed", arguments.run.seed, "Chooses a case's input data")->envname("COOPCHECK_SEED");
  command.add_flag("--strict", arguments.run.strict, "Make warnings failures")->envname("COOPCHECK_STRICT");
  command.add_option("--seconds", arguments.reduce_seconds, "Stop after this long, with the smallest so far")
      ->check(CLI::Range(0.001, 1e9))
      ->capture_default_str();
  command.add_option("--out", arguments.out, "A new folder for the smaller bundle")->required();
}

void add_replay_options(CLI::App& command, Arguments& arguments) {
  add_bundle(command, arguments);
  add_device(command, arguments);
  add_validate(command, arguments.run);
  add_isolation(command, arguments.run);
  add_compile_only(command, arguments.run);
}

void add_fuzz_options(CLI::App& command, Arguments& arguments) {
  FuzzOptions& fuzz = arguments.fuzz;
  RunOptions& run = arguments.run;
  add_device(command, arguments);
  add_compile_only(command, run);
  command.add_option("--seconds", fuzz.seconds, "How long to start new programs")->check(CLI::Range(0.001, 1e9));
  command.add_option("--count", fuzz.count, "How many programs to run")->check(CLI::Range(1, INT32_MAX));
  add_list(command, "--recipe", fuzz.recipes,
           "Draw only programs of this recipe: plain, shaped, staged, array or chain");
  add_list(command, "--reduce", fuzz.reduce, "A khr.generated case to run first, and to reduce if it fails");
  add_list(command, "--known", fuzz.known, "An earlier findings.txt, whose causes do not count as failures");
  command.add_option("--grace", fuzz.grace_seconds, "Seconds beyond --seconds for reducing failures")
      ->check(CLI::Range(0.0, 1e9))
      ->capture_default_str();
  command.add_option("--seed", fuzz.first_seed, "The first program's seed")->capture_default_str();
  command.add_option("--out", run.out, "The folder for the findings")->envname("COOPCHECK_OUT")->capture_default_str();
  command.add_option("--jobs", run.jobs, "How many programs run at once")->check(CLI::Range(1, 1024));
  add_timeout(command, run.timeout_seconds, "program");
}

void add_check_options(CLI::App& command, Arguments& arguments) {
  CheckOptions& check = arguments.check;
  RunOptions& run = arguments.run;
  command.add_option("SHADER", check.path, "GLSL, SPIR-V or SPIR-V assembly; or the folder of a bundle or a recording")
      ->required();
  add_device(command, arguments);
  add_list(command, "-D", check.defines, "NAME=VALUE: a macro");
  add_list(command, "-I", check.include_folders, "A folder for #include");
  command.add_option("--entry", check.entry, "The entry point, if there are several");
  add_list(command, "--spec", check.constants, "ID=VALUE: a specialization constant");
  add_list(command, "--push", check.push_constants, "TYPE:V,V,...: the next push constants");
  add_list(command, "--buffer", check.buffers,
           "[SET.]BINDING=TYPE:DATA, with V,V,..., zero:COUNT, random:COUNT or @FILE");
  command.add_option("--groups", check.groups, "X,Y,Z: the number of workgroups");
  command.add_option("--subgroup-size", check.subgroup_size, "Require this size")
      ->check(CLI::IsMember({1, 2, 4, 8, 16, 32, 64, 128}));
  command.add_option("--tolerance", check.tolerance, "ABSOLUTE[,RELATIVE]: how far the driver's floats may be off");
  command.add_option("--seed", run.seed, "Chooses the random data")->envname("COOPCHECK_SEED");
  add_timeout(command, run.timeout_seconds, "dispatch");
  command.add_option("--out", run.out, "The folder for a failure's bundle")
      ->envname("COOPCHECK_OUT")
      ->capture_default_str();
}

void add_score_options(CLI::App& command, ScoreOptions& score) {
  command.add_flag("--sample", score.sample, "Stop at the first catching case, and sample the variations");
  add_list(command, "--only", score.only, "A glob over the names of faults and variations");
  add_list(command, "--filter", score.filters, "A glob over case names; a leading ! excludes");
  command.add_option("--seed", score.seed, "Chooses the input data")->envname("COOPCHECK_SEED");
  command.add_option("--out", score.out, "The folder for the reports of its runs")->capture_default_str();
  command.add_option("--jobs", score.jobs, "How many runs there are at once")->check(CLI::Range(1, 1024));
  add_timeout(command, score.timeout_seconds, "case");
  CLI::Option* const mutants = command.add_flag("--mutants", score.mutants, "Plant the enumerated mutants instead");
  mutants->excludes("--sample", "--only");
  command.add_option("--device", score.device, "reference[:PROFILE]")->needs(mutants);
  command.add_option("--tier", score.tier, "quick (the default) or full")
      ->check(CLI::IsMember({"quick", "full"}))
      ->needs(mutants);
  command.add_option("--conditions", score.conditions, "The most conditions that a mutant has")
      ->capture_default_str()
      ->check(CLI::Range(0, 8))
      ->needs(mutants);
}

// From the words themselves, since a command line with a mistake in it may have set no option.
std::string out_folder_of(const CLI::App& run) {
  const auto word = [&](const char* option, const std::string& otherwise) {
    return run.count(option) > 0 ? run.get_option(option)->results().back() : otherwise;
  };
  const std::filesystem::path earlier = word("--rerun-failed", "");
  std::filesystem::path out = word("--out", os::environment("COOPCHECK_OUT").value_or(RunOptions{}.out));
  // A rerun of the failures must not replace the run that they come from.
  if (std::error_code absent; std::filesystem::equivalent(out, earlier, absent)) out /= "rerun";
  return run.count("--subfolder") > 0 ? out / word("--subfolder", "") : out;
}

int run_failed_cases(const CLI::App& run, Arguments& arguments) {
  const FailedCases failed = failed_cases_in(arguments.run.rerun_failed);
  if (failed.names.empty()) {
    fmt::print("NOTHING RAN: no case turned the run in {} red\n", arguments.run.rerun_failed);
    return exit_code::nothing_ran;
  }
  take_settings(failed, arguments.run, run.count("--seed") > 0);
  RunOptions options = arguments.options();
  options.out = out_folder_of(run);
  return run_command(options);
}

int run_gtest(int argc, char** argv) {
  Arguments arguments;
  CLI::App app;
  app.set_help_flag();
  add_device(app, arguments);
  add_tier(app, arguments);
  add_gating(app, arguments.run);
  std::vector<std::string> rest = take_gtest_options(argc, argv);
  std::ranges::reverse(rest);  // As CLI11 wants them.
  app.parse(rest);
  return gtest_command(arguments.options());
}

int run_command_line(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("A conformance suite for Vulkan cooperative-matrix drivers", "coopcheck");
  app.set_version_flag("--version", "coopcheck " COOPCHECK_VERSION);
  app.footer("With --gtest_ options in place of a command, it is a plain GoogleTest program.");
  app.require_subcommand(0, 1);
  CLI::App* const devices = app.add_subcommand("devices", "Show what each device advertises");
  add_device(*devices, arguments);
  devices->add_flag("--json", arguments.json, "Print JSON");
  CLI::App* const list = app.add_subcommand("list", "Print case names, one a line");
  add_selection(*list, arguments);
  list->add_flag("--long", arguments.is_long, "Add each case's rules, and say which families are unsupported");
  CLI::App* const rules = app.add_subcommand("rules", "Print each rule with its families, and the caps on cases");
  rules->add_flag("--json", arguments.json, "Print JSON");
  CLI::App* const run = app.add_subcommand("run", "Run cases and write the reports");
  add_run_options(*run, arguments);
  CLI::App* const report = app.add_subcommand("report", "Merge the folders of shards and devices into one");
  report->add_option("RUN_DIR", arguments.run_folders, "The --out of a run")->required();
  report->add_option("--out", arguments.run.out, "The folder for the merged reports")->required();
  CLI::App* const fuzz = app.add_subcommand("fuzz", "Run new generated programs, and reduce those that fail");
  add_fuzz_options(*fuzz, arguments);
  CLI::App* const diff = app.add_subcommand("diff", "Show what changed between two runs");
  diff->add_option("DIR", arguments.run_folders, "The old run's folder, then the new one's")->required()->expected(2);
  add_list(*diff, "--pair", arguments.pairs, "OLD=NEW: two devices to compare, by their names in the reports");
  CLI::App* const replay = app.add_subcommand("replay", "Run a failure's bundle again, on any device");
  add_replay_options(*replay, arguments);
  CLI::App* const check = app.add_subcommand("check", "Say whether your shader or the driver is at fault");
  add_check_options(*check, arguments);
  CLI::App* const show = app.add_subcommand("show", "Print a case's parameters, rules and whole shader");
  add_show_options(*show, arguments);
  CLI::App* const reduce = app.add_subcommand("reduce", "Shrink a failing case or bundle");
  add_reduce_options(*reduce, arguments);
  CLI::App* const remake = app.add_subcommand("remake", "Compile an edited bundle, and make its expected values again");
  add_bundle(*remake, arguments);
  add_timeout(*remake, arguments.run.timeout_seconds, "dispatch");
  remake->add_option("--out", arguments.out, "A new folder for the bundle")->required();
  CLI::App* const to_c = app.add_subcommand("export", "Write a bundle as one C file that needs only Vulkan");
  add_bundle(*to_c, arguments);
  to_c->add_option("--out", arguments.out, "The C file")->required();
  ScoreOptions score_options{.jobs = os::usable_cores()};
  CLI::App* const score = app.add_subcommand("score", "Show which families catch the reference driver's faults");
  add_score_options(*score, score_options);
  CLI::App* const benchmark = app.add_subcommand(
      "benchmark", "Time the suite itself, with caches off; for a device's speed, see run --throughput");
  add_device(*benchmark, arguments);
  const CLI::Option* const one_tier = benchmark->add_option("--tier", arguments.tier, "quick or full; both by default");
  benchmark->add_option("--jobs", arguments.run.jobs, "How many cases run at once")->check(CLI::Range(1, 1024));
  add_baseline(*benchmark, arguments.run);
  benchmark->add_option("--out", arguments.run.out, "The folder for each run's reports")->capture_default_str();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& problem) {
    if (app.exit(problem) == 0) return exit_code::success;
    if (run->parsed()) mark_earlier_run_stale(out_folder_of(*run));
    return exit_code::broken;
  }
  if (run->parsed()) mark_earlier_run_stale(out_folder_of(*run));
  if (devices->parsed()) return devices_command(arguments.options(), arguments.json);
  if (list->parsed()) return list_command(arguments.options(), arguments.is_long);
  if (rules->parsed()) return rules_command(arguments.json);
  if (run->count("--rerun-failed") > 0) return run_failed_cases(*run, arguments);
  if (run->parsed()) return run_command(arguments.options());
  if (benchmark->parsed()) {
    const RunOptions options = arguments.options();
    return benchmark_command(options, *one_tier ? std::vector{options.tier} : std::vector{Tier::quick, Tier::full});
  }
  if (report->parsed()) return report_command(arguments.run_folders, arguments.run.out);
  if (fuzz->parsed()) return fuzz_command(arguments.options(), arguments.fuzz);
  if (diff->parsed()) return diff_command(arguments.run_folders.at(0), arguments.run_folders.at(1), arguments.pairs);
  if (replay->parsed()) return replay_command(arguments.options());
  if (check->parsed()) return check_command(arguments.options(), arguments.check);
  arguments.run.out = arguments.out;
  if (reduce->parsed()) return reduce_command(arguments.options(), arguments.name, arguments.reduce_seconds);
  if (remake->parsed()) return remake_command(arguments.options());
  if (show->parsed()) return show_command(arguments.options(), arguments.name);
  if (to_c->parsed()) return export_command(arguments.options());
  if (score->parsed()) return (score_options.mutants ? mutants_command : score_command)(score_options);
  fmt::print(stderr, "{}", app.help());
  return exit_code::broken;
}

}  // namespace
}  // namespace coopcheck

int main(int argc, char** argv) {
  using namespace coopcheck;
  const bool gtest =
      std::any_of(argv + 1, argv + argc, [](std::string_view word) { return word.starts_with("--gtest_"); });
  try {
    os::report_crashes();
    const int code = gtest ? run_gtest(argc, argv) : run_command_line(argc, argv);
    if (std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write standard output");
    return code;
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "coopcheck: %s\n", problem.what());
    return gtest ? exit_code::unexpected : exit_code::broken;
  }
}
