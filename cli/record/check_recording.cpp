#include <fmt/format.h>

#include <mutex>

#include "cli/record/commands.hpp"
#include "cli/record/judge_dispatch.hpp"
#include "framework/files/capability_file.hpp"
#include "framework/files/text.hpp"
#include "framework/os/os.hpp"
#include "framework/os/parallel.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

// A fault of the driver is what the user looks for.
int graver(int one, int other) {
  return one == exit_code::unexpected || other == exit_code::unexpected ? exit_code::unexpected : std::max(one, other);
}

// All that was recorded of one pipeline.
struct PipelineReport {
  std::string label;
  uint64_t submitted = 0;
  size_t dispatches = 0;
  uint64_t number = 0;  // Of the dispatch that the finding is about.
  Judgement sum;

  void add(const RecordedDispatch& dispatch, Judgement one) {
    ++dispatches;
    sum.workgroups += one.workgroups;
    sum.sampled += one.sampled;
    sum.written += one.written;
    sum.judged += one.judged;
    sum.notes.merge(one.notes);
    const int code = graver(sum.finding.code, one.finding.code);
    if (code != one.finding.code || (code == sum.finding.code && number < dispatch.number)) return;
    sum.finding = std::move(one.finding);
    number = dispatch.number;
  }

  void print() const {
    if (sum.finding.code == exit_code::success) {
      print_indented(
          fmt::format("{}: agrees, in {}{} dispatches, {} of their {} workgroups, and {} of the {} elements "
                      "that those write",
                      label, dispatches, submitted > 0 ? fmt::format(" of {}", submitted) : "", sum.sampled,
                      sum.workgroups, sum.judged, sum.written));
    } else {
      const std::string text = fmt::format("{}, dispatch {}: {}", label, number, sum.finding.text);
      for (const std::string_view line : split(text, '\n'))
        print_indented((line.data() == text.data() ? "" : "  ") + std::string(line));
    }
    for (const std::string& note : sum.notes) print_indented("  " + note);
  }
};

std::vector<PipelineReport> judge_all(const Journal& journal, const DispatchJudge& judge, uint32_t jobs) {
  std::vector<PipelineReport> reports;
  std::map<std::string, size_t> places;
  for (const RecordedDispatch& each : journal.dispatches) {
    const auto submitted = journal.submitted.find(each.pipeline_id);
    if (places.emplace(each.pipeline_id, reports.size()).second)
      reports.push_back({each.label, submitted != journal.submitted.end() ? submitted->second : 0});
  }
  std::mutex mutex;
  size_t done = 0;
  in_parallel(journal.dispatches.size(), jobs, [&](size_t i) {
    const RecordedDispatch& dispatch = journal.dispatches[i];
    PipelineReport& report = reports[places.at(dispatch.pipeline_id)];
    std::unique_lock lock(mutex);
    if (os::interruption() == 0 && report.sum.finding.code != exit_code::unexpected) {
      lock.unlock();
      Judgement judgement = judge.judge(dispatch);
      lock.lock();
      report.add(dispatch, std::move(judgement));
    }
    const size_t all = journal.dispatches.size();
    if (++done % (os::stderr_is_terminal() ? 1 : 50) == 0)
      fmt::print(stderr, "  {} of {} dispatches{}", done, all, os::stderr_is_terminal() && done < all ? '\r' : '\n');
  });
  return reports;
}

int judge_journal(const Journal& journal, const RunOptions& options, const CheckOptions& check) {
  const Identity& identity = journal.device.identity;
  fmt::print("{}, recorded on {} ({}), driver {}:\n", printable_line(journal.folder.string()),
             printable_line(identity.device_name), identity.nature(), printable_line(driver_of(identity)));
  std::fflush(stdout);
  std::vector<PipelineReport> reports = judge_all(journal, {journal, options, check}, os::usable_cores());
  if (os::interruption() != 0) return exit_code::broken;
  std::ranges::stable_partition(reports, [](const auto& x) { return x.sum.finding.code == exit_code::success; });
  int code = exit_code::success;
  std::map<int, size_t> counts;
  for (const PipelineReport& report : reports) {
    report.print();
    code = graver(code, report.sum.finding.code);
    ++counts[report.sum.finding.code];
  }
  print_indented(
      fmt::format("Of {} pipelines, the driver agrees on {} and is at fault in {}. The shader is at fault in {}, "
                  "and {} have no verdict.\nFaults, races and stray writes were sought only in the sampled "
                  "workgroups.",
                  reports.size(), counts[exit_code::success], counts[exit_code::unexpected],
                  counts[exit_code::faulty_shader], counts[exit_code::broken]));
  return code;
}

// The interpreter cannot judge itself, so what it computed is run on the chosen devices.
Series series_of(const Journal& journal) {
  Series series{journal.folder};
  for (const RecordedDispatch& each : journal.dispatches) {
    if (std::ranges::min(each.groups) == 0) continue;
    series.steps.emplace_back([&journal, &each] {
      return std::pair(fmt::format("{}, dispatch {}", each.label, each.number), load(journal, each).bundle);
    });
  }
  return series;
}

// Release 0.2.0 wrote a bundle for each dispatch.
Series series_of_bundles(const fs::path& recording) {
  std::set<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(recording)) {
    if (entry.is_directory() && is_bundle(entry.path())) folders.insert(entry.path());
  }
  if (const fs::path left_out = recording / "left-out.txt"; fs::exists(left_out))
    fmt::print("The recording is not whole: {} says what it lacks.\n", printable_line(left_out.string()));
  if (folders.empty()) throw UsageError(recording.string() + " is no bundle, and holds no recorded dispatch");
  Series series{*folders.begin()};
  for (const fs::path& folder : folders) {
    series.steps.emplace_back([folder] {
      const Bundle bundle = read_bundle(folder);
      return std::pair(fmt::format("{}, {}", folder.string(), bundle.message), bundle);
    });
  }
  return series;
}

}  // namespace

int check_recording_command(const RunOptions& options, const CheckOptions& check) {
  require_no_data(check);
  const std::vector<Journal> journals = read_journals(check.path);
  if (journals.empty()) return check_series(options, check, series_of_bundles(check.path));
  os::catch_interruptions();
  std::optional<int> code;
  for (const Journal& journal : journals) {
    if (!journal.dispatches.empty()) {
      const bool is_run = journal.device.identity.simulated() || options.compile_only;
      code = graver(code.value_or(exit_code::success),
                    is_run ? check_series(options, check, series_of(journal)) : judge_journal(journal, options, check));
    }
    if (os::interruption() != 0) return exit_code::signal_base + os::interruption();
    for (const std::string& remark : journal.remarks) print_indented(remark);
    if (journal.lacks_matrices) code = graver(code.value_or(exit_code::success), exit_code::broken);
  }
  if (!code) throw UsageError(check.path + " holds no recorded dispatch");
  return *code;
}

}  // namespace coopcheck
