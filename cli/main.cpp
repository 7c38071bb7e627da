// Each command declares its options, parses them, and calls its library.

#include <fmt/format.h>

#include "cli/check/check.hpp"
#include "cli/flags.hpp"
#include "cli/fuzz/fuzz.hpp"
#include "cli/inspect/commands.hpp"
#include "cli/record/commands.hpp"
#include "cli/reduce/reduce.hpp"
#include "cli/run/commands.hpp"
#include "cli/run/setup.hpp"
#include "cli/score/score.hpp"
#include "framework/os/os.hpp"

namespace coopcheck::command_line {
namespace {

// Throws if the command must not go on.
using Parse = std::function<void()>;

void add_selection(CLI::App& app, RunOptions& options) {
  add_device_flags(app, options);
  add_flags(app, options, {"--tier", "--filter", "--caselist", "--throughput", "--shard"});
}

// What decides whether a result is expected.
void add_gating(CLI::App& app, RunOptions& options) {
  add_flags(
      app, options,
      {"--seed", "--strict", "--validate", "--baseline", "--accept-known-faults", "--skips", "--flakes", "--expect"});
}

void add_bundle(CLI::App& app, std::string& folder) {
  app.add_option("BUNDLE_DIR", folder, "A folder under a run's failures/")->required()->check(CLI::ExistingDirectory);
}

void add_tolerance(CLI::App& app, std::string& text) {
  app.add_option("--tolerance", text, "ABSOLUTE[,RELATIVE]: how far the driver's floats may be off");
}

int devices(CLI::App& app, const Parse& parse) {
  RunOptions options;
  bool json = false;
  add_device_flags(app, options);
  app.add_flag("--json", json, "Print JSON");
  parse();
  return devices_command(completed(options), json);
}

int list(CLI::App& app, const Parse& parse) {
  RunOptions options;
  bool is_long = false;
  add_selection(app, options);
  app.add_flag("--long", is_long, "Add each case's rules, and say which families are unsupported");
  CLI::Option* const families = app.add_flag("--families", "Print each family, with its rules and parameters");
  CLI::Option* const faults =
      app.add_flag("--faults", "Print the faults that COOPCHECK_FAULT plants in the reference driver");
  CLI::Option* const variations = app.add_flag("--variations", "Print its legal variations, for COOPCHECK_VARIATION");
  families->excludes("--long", "--shard", faults, variations);
  faults->excludes(variations);
  parse();
  if (*families) return families_command(completed(options));
  if (*faults || *variations) return behaviours_command(faults->count() > 0);
  return list_command(completed(options), is_long);
}

int rules(CLI::App& app, const Parse& parse) {
  bool json = false;
  app.add_flag("--json", json, "Print JSON");
  parse();
  return rules_command(json);
}

int run(CLI::App& app, const Parse& parse) {
  RunOptions options{.jobs = 0};
  add_selection(app, options);
  add_gating(app, options);
  add_flags(app, options,
            {"--timeout", "--in-process", "--out", "--compile-only", "--jobs", "--max-losses", "--workers",
             "--rerun-failed", "--repeat", "--fail-fast", "--resume"});
  app.get_option("--rerun-failed")->check(CLI::ExistingDirectory)->excludes("--caselist");
  // For ctest's entries, which cannot give a default for a variable that the user may set.
  std::string default_device = "all";
  std::string subfolder;
  app.add_option("--default-device", default_device)->group("");
  app.add_option("--subfolder", subfolder)->group("");
  parse();
  if (!subfolder.empty()) options.out = (std::filesystem::path(options.out) / subfolder).string();
  if (options.rerun_failed.empty()) return run_command(completed(options, default_device));
  std::set<std::string> given;
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() > 0) given.insert(option->get_name());
  }
  return rerun_failed_command(options, given);
}

int report(CLI::App& app, const Parse& parse) {
  std::vector<std::string> folders;
  std::string out;
  app.add_option("RUN_DIR", folders, "The --out of a run")->required();
  app.add_option("--out", out, "The folder for the merged reports")->required();
  parse();
  return report_command(folders, out);
}

int diff(CLI::App& app, const Parse& parse) {
  std::vector<std::string> folders;
  std::vector<std::string> pairs;
  app.add_option("DIR", folders, "The old run's folder, then the new one's")->required()->expected(2);
  add_list(app, "--pair", pairs, "OLD=NEW: two devices to compare, by their names in the reports");
  parse();
  return diff_command(folders.at(0), folders.at(1), pairs);
}

int fuzz(CLI::App& app, const Parse& parse) {
  RunOptions options{.jobs = 0};
  FuzzOptions own;
  add_device_flags(app, options);
  add_flags(app, options, {"--compile-only", "--out", "--jobs", "--timeout"});
  app.add_option("--seconds", own.seconds, "How long to start new programs")->check(CLI::Range(0.001, 1e9));
  app.add_option("--count", own.count, "How many programs to run")->check(CLI::Range(1, INT32_MAX));
  add_list(app, "--recipe", own.recipes,
           "Draw only programs of this recipe: plain, shaped, staged, respelled, wide, array or chain");
  add_list(app, "--reduce", own.reduce, "A khr.generated case to run first, and to reduce if it fails");
  add_list(app, "--known", own.known, "An earlier findings.txt, whose causes do not count as failures");
  app.add_option("--grace", own.grace_seconds, "Seconds beyond --seconds for reducing failures")
      ->check(CLI::Range(0.0, 1e9))
      ->capture_default_str();
  app.add_option("--seed", own.first_seed, "The first program's seed")->capture_default_str();
  parse();
  return fuzz_command(completed(options), own);
}

int replay(CLI::App& app, const Parse& parse) {
  RunOptions options;
  std::string folder;
  add_bundle(app, folder);
  add_device_flags(app, options);
  add_flags(app, options, {"--validate", "--timeout", "--in-process", "--compile-only"});
  parse();
  return replay_command(completed(options), folder);
}

int check(CLI::App& app, const Parse& parse) {
  RunOptions options;
  CheckOptions own;
  app.add_option("SHADER", own.path, "GLSL, SPIR-V or SPIR-V assembly; or the folder of a bundle or a recording")
      ->required();
  add_device_flags(app, options);
  add_flags(app, options, {"--seed", "--timeout", "--out", "--compile-only"});
  add_list(app, "--allow", own.allowed, "RULE: go on to the driver although the shader breaks it");
  add_list(app, "-D", own.defines, "NAME=VALUE: a macro");
  add_list(app, "-I", own.include_folders, "A folder for #include");
  app.add_option("--entry", own.entry, "The entry point, if there are several");
  add_list(app, "--spec", own.constants, "ID=VALUE: a specialization constant");
  add_list(app, "--push", own.push_constants, "TYPE:V,V,... or address:NAME,...: the next push constants");
  add_list(
      app, "--buffer", own.buffers,
      "[SET.]BINDING=TYPE:DATA, with V,V,..., zero:COUNT, random:COUNT or @FILE (raw or .npy); or NAME=TYPE:DATA; or "
      "BINDING=address:NAME,...");
  app.add_option("--groups", own.groups, "X,Y,Z: the number of workgroups");
  app.add_option("--subgroup-size", own.subgroup_size, "Require this size")
      ->check(CLI::IsMember({1, 2, 4, 8, 16, 32, 64, 128}));
  add_tolerance(app, own.tolerance);
  parse();
  const bool is_recording = std::filesystem::is_directory(own.path) && !is_bundle(own.path);
  return is_recording ? check_recording_command(completed(options), own) : check_command(completed(options), own);
}

int record(CLI::App& app, const Parse& parse) {
  RunOptions options;
  RecordOptions own;
  app.add_option("PROGRAM", own.program, "The application and its arguments, after --")->required();
  app.add_option("--out", options.out, "A new folder for the recording")->required()->check(not_empty());
  add_list(app, "--device", options.devices,
           "bundled, reference or reference:PROFILE; by default, the system's drivers");
  app.add_option("--each", own.each,
                 "The dispatches to record of each pipeline and size: a count, or all; 2 by default")
      ->check(CLI::Range(1U, UINT32_MAX) | CLI::IsMember({"all"}));
  app.add_option("--only", own.only, "Only the pipelines whose name holds this, or whose hash starts with it");
  parse();
  return record_command(completed(options), own);
}

int show(CLI::App& app, const Parse& parse) {
  RunOptions options;
  std::string name;
  std::optional<std::string> out;
  app.add_option("NAME", name, "A case's exact name")->required();
  add_device_flags(app, options);
  add_flags(app, options, {"--seed"});
  app.add_option("--out", out, "A new folder for the case's bundle")->check(not_empty());
  parse();
  return show_command(completed(options), name, out);
}

int reduce(CLI::App& app, const Parse& parse) {
  RunOptions options;
  std::string subject;
  double seconds = 600;
  app.add_option("NAME", subject, "A failing case's exact name, or a bundle's folder")->required();
  add_device_flags(app, options);
  add_flags(app, options, {"--compile-only", "--timeout", "--seed", "--strict"});
  app.add_option("--seconds", seconds, "Stop after this long, with the smallest so far")
      ->check(CLI::Range(0.001, 1e9))
      ->capture_default_str();
  app.add_option("--out", options.out, "A new folder for the smaller bundle")->required();
  std::string tolerance;
  add_tolerance(app, tolerance);
  parse();
  return reduce_command(completed(options), subject, seconds, tolerance);
}

int remake(CLI::App& app, const Parse& parse) {
  RunOptions options;
  std::string folder;
  add_bundle(app, folder);
  add_flags(app, options, {"--timeout"});
  app.add_option("--out", options.out, "A new folder for the bundle")->required();
  std::string tolerance;
  add_tolerance(app, tolerance);
  parse();
  return remake_command(completed(options), folder, tolerance);
}

int export_c(CLI::App& app, const Parse& parse) {
  std::string folder;
  std::string out;
  add_bundle(app, folder);
  app.add_option("--out", out, "The C file")->required();
  parse();
  return export_command(folder, out);
}

int score(CLI::App& app, const Parse& parse) {
  ScoreOptions own{.jobs = os::usable_cores()};
  app.add_flag("--sample", own.sample, "Stop at the first catching case, and sample the variations");
  add_list(app, "--only", own.only, "A glob over the names of faults and variations");
  add_list(app, "--filter", own.filters, "A glob over case names; a leading ! excludes");
  app.add_option("--seed", own.seed, "Chooses the input data")->envname("COOPCHECK_SEED");
  app.add_option("--out", own.out, "The folder for the reports of its runs")->check(not_empty())->capture_default_str();
  app.add_option("--jobs", own.jobs, "How many runs there are at once")->check(CLI::Range(1, 1024));
  app.add_option("--timeout", own.timeout_seconds, "Seconds that one case may take")
      ->check(CLI::Range(0.001, 1e6))
      ->capture_default_str();
  CLI::Option* const mutants = app.add_flag("--mutants", own.mutants, "Plant the enumerated mutants instead");
  mutants->excludes("--sample", "--only");
  app.add_option("--modules", own.modules, "List instead the idioms of this folder's *.spv that no case holds")
      ->check(CLI::ExistingDirectory)
      ->excludes("--sample", "--only", "--mutants", "--out");
  app.add_option("--device", own.device, "reference[:PROFILE]");
  app.add_option("--tier", own.tier, "quick (the default) or full")->check(CLI::IsMember({"quick", "full"}));
  app.add_option("--conditions", own.conditions, "The most conditions that a mutant has")
      ->capture_default_str()
      ->check(CLI::Range(0, 8))
      ->needs(mutants);
  parse();
  if (!own.modules.empty()) return modules_command(own);
  if (own.mutants) return mutants_command(own);
  if (app.count("--device") + app.count("--tier") > 0)
    throw UsageError("--device and --tier need --mutants or --modules");
  return score_command(own);
}

int benchmark(CLI::App& app, const Parse& parse) {
  RunOptions options{.jobs = 0};
  add_device_flags(app, options);
  add_flags(app, options, {"--tier", "--jobs", "--baseline", "--out"});
  app.get_option("--tier")->description("quick or full; both by default")->envname("");
  app.get_option("--out")->envname("");
  parse();
  const bool has_one_tier = app.count("--tier") > 0;
  return benchmark_command(completed(options),
                           has_one_tier ? std::vector{options.tier} : std::vector{Tier::quick, Tier::full});
}

struct Command {
  const char* name;
  int (*run)(CLI::App&, const Parse&);
  const char* help;
};

constexpr auto commands = std::to_array<Command>({
    {"devices", devices, "Show what each device advertises"},
    {"list", list, "Print case names, one a line"},
    {"rules", rules, "Print each rule with its families, and the caps on cases"},
    {"run", run, "Run cases and write the reports"},
    {"report", report, "Merge the folders of shards and devices into one"},
    {"fuzz", fuzz, "Run new generated programs, and reduce those that fail"},
    {"diff", diff, "Show what changed between two runs"},
    {"replay", replay, "Run a failure's bundle again, on any device"},
    {"check", check, "Say whether your shader or the driver is at fault"},
    {"record", record, "Record an application's dispatches on its real driver, for check"},
    {"show", show, "Print a case's parameters, rules and whole shader"},
    {"reduce", reduce, "Shrink a failing case or bundle"},
    {"remake", remake, "Compile an edited bundle, and make its expected values again"},
    {"export", export_c, "Write a bundle as one C file that needs only Vulkan"},
    {"score", score, "Show which families catch the reference driver's faults"},
    {"benchmark", benchmark, "Time the suite itself, with caches off; for a device's speed, see run --throughput"},
});

int run_gtest(int argc, char** argv) {
  RunOptions options;
  CLI::App app;
  app.set_help_flag();
  add_device_flags(app, options);
  add_flags(app, options, {"--tier"});
  add_gating(app, options);
  std::vector<std::string> rest = take_gtest_options(argc, argv);
  std::ranges::reverse(rest);  // As CLI11 wants them.
  app.parse(rest);
  return gtest_command(completed(options));
}

int run_named_command(int argc, char** argv) {
  CLI::App app("A conformance suite for Vulkan cooperative-matrix drivers", "coopcheck");
  app.set_version_flag("--version", "coopcheck " COOPCHECK_VERSION);
  app.footer("With --gtest_ options in place of a command, it is a plain GoogleTest program.");
  app.require_subcommand(0, 1);
  for (const Command& command : commands) app.add_subcommand(command.name, command.help);
  const Parse parse = [&] { app.parse(argc, argv); };
  try {
    for (const Command& command : commands) {
      if (argc > 1 && std::string_view(argv[1]) == command.name)
        return command.run(*app.get_subcommand(argv[1]), parse);
    }
    parse();
  } catch (const CLI::ParseError& problem) {
    return app.exit(problem) == 0 ? exit_code::success : exit_code::broken;
  }
  fmt::print(stderr, "{}", app.help());
  return exit_code::broken;
}

}  // namespace
}  // namespace coopcheck::command_line

int main(int argc, char** argv) {
  using namespace coopcheck;
  // What follows "--" is a recorded program's.
  char** const end = std::find(argv + 1, argv + argc, std::string_view("--"));
  const bool gtest = std::any_of(argv + 1, end, [](std::string_view word) { return word.starts_with("--gtest_"); });
  try {
    os::report_crashes();
    const int code = (gtest ? command_line::run_gtest : command_line::run_named_command)(argc, argv);
    if (std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write standard output");
    return code;
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "coopcheck: %s\n", problem.what());
    return gtest ? exit_code::unexpected : exit_code::broken;
  }
}
