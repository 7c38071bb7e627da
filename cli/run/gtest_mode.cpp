#include <fmt/format.h>
#include <gtest/gtest.h>

#include <csignal>
#include <list>

#include "cli/run/commands.hpp"
#include "cli/run/plan.hpp"
#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"
#include "framework/runner/runner.hpp"
#include "framework/select/selection.hpp"

namespace coopcheck {
namespace {

class DeviceUnderTest {
 public:
  DeviceUnderTest(const Target& target, const RunOptions& options, const Plan& plan)
      : target_(&target), plan_(&plan), runner_(target, options) {}

  Result run(const Case& test) {
    Result result{target_->slug, test.name};
    const auto accept = [&](const Case& /*test*/, const Outcome& outcome) {
      result.verdict = outcome.verdict;
      plan_->apply_lists(result);
      return result.expected;
    };
    if (const std::optional<Verdict> verdict = plan_->verdict_without_running(*target_, test)) {
      accept(test, {*verdict});
      return result;
    }
    runner_.run_one(test, {.accept = accept, .expects = [&](const Case&, FailureKind kind) {
                             return plan_->expects(target_->slug, test, kind);
                           }});
    result.expected = result.expected && result.verdict.status != Status::skipped;
    return result;
  }

  // Returns whether every loss has a culprit.
  bool finish() {
    const std::optional<Verdict> verdict = runner_.finish();
    if (verdict) fmt::print(stderr, "coopcheck: {}: {}\n", target_->slug, printable(verdict->message));
    if (const auto note = runner_.note()) fmt::print(stderr, "coopcheck: {}\n", *note);
    return !verdict;
  }

 private:
  const Target* target_;
  const Plan* plan_;
  Runner runner_;
};

// A baseline says Crash for both, and gtest-runner says that only of a program that dies.
void die_with_driver(const Verdict& verdict) {
  if (verdict.kind != FailureKind::crash && verdict.kind != FailureKind::device_lost) return;
  std::fflush(stdout);
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

// One test runs its case on every chosen device that has it.
using Runs = std::vector<std::pair<DeviceUnderTest*, const Case*>>;

// gtest-runner takes any word in square brackets for a test's status, and reads only UTF-8.
std::string fit_for_runner(std::string_view message) {
  std::string text = printable(message);
  std::ranges::replace(text, '[', '(');
  std::ranges::replace(text, ']', ')');
  return text;
}

class CaseTest : public testing::Test {
 public:
  explicit CaseTest(const Runs& runs) : runs_(&runs) {}

  void TestBody() override {
    ASSERT_FALSE(runs_->empty()) << "no chosen device has this case: it lost support, or the name is wrong";
    bool any_passed = false;
    std::string excuses;
    for (const auto& [subject, test] : *runs_) {
      const Result result = subject->run(*test);
      const Verdict& verdict = result.verdict;
      const bool known = result.expected && verdict.status == Status::fail;
      const std::string text = fit_for_runner(fmt::format("{}{} on {}: {}\n", known ? "known " : "",
                                                          name_of(verdict.status), result.device, verdict.message));
      if (!result.expected) {
        ADD_FAILURE() << text;
        die_with_driver(verdict);
      }
      any_passed = any_passed || verdict.status == Status::pass;
      excuses += text;
    }
    if (!any_passed && !HasFailure()) GTEST_SKIP() << excuses;
  }

 private:
  const Runs* runs_;
};

class Tests {
 public:
  // Registers the test if it is new.
  Runs& named(const std::string& name) {
    const auto [entry, is_new] = runs_.try_emplace(name);
    Runs& runs = entry->second;
    if (!is_new) return runs;
    const std::string group(group_of(name));
    if (group == name) throw UsageError(fmt::format("--gtest_filter: {:?} is not a case's name", name));
    testing::RegisterTest(group.c_str(), name.c_str() + group.size() + 1, nullptr, nullptr, __FILE__, __LINE__,
                          [&runs]() -> testing::Test* { return new CaseTest(runs); });
    return runs;
  }

 private:
  std::map<std::string, Runs> runs_;
};

// What stands before the dash of --gtest_filter. GoogleTest itself leaves out what stands after it.
std::vector<std::string> included_patterns() {
  const std::string filter = GTEST_FLAG_GET(filter);
  std::vector<std::string> patterns;
  for (const std::string_view pattern : split(split(filter, '-').front(), ':')) {
    if (!pattern.empty()) patterns.emplace_back(pattern);
  }
  return patterns;
}

// GoogleTest has no exit code for "nothing ran", so a run on the wrong device must fail.
void require_right_devices(const Plan& plan) {
  if (!plan.findings.empty()) throw UsageError(plan.findings.front().verdict.message);
  const auto has_matrices = [](const DevicePlan& x) { return x.target.capabilities.has(Feature::cooperative_matrix); };
  if (std::ranges::none_of(plan.devices, has_matrices)) throw UsageError("no chosen device has cooperative matrices");
}

}  // namespace

std::vector<std::string> take_gtest_options(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return {argv + 1, argv + argc};
}

int gtest_command(RunOptions options) {
  options.jobs = 1;
  // The program that runs this one keeps the time, and calls a hang what a baseline calls it.
  options.timeout_seconds = 1e6;
  options.filters = included_patterns();
  const Plan plan = plan_run(options, chosen_targets(options));
  require_right_devices(plan);
  for (const std::string& note : plan.notes) fmt::print(stderr, "coopcheck: {}\n", note);

  std::list<DeviceUnderTest> subjects;
  Tests tests;
  for (const DevicePlan& device : plan.devices) {
    DeviceUnderTest& subject = subjects.emplace_back(device.target, options, plan);
    for (const Batch& batch : batches_of(device.cases)) {
      for (const Case* test : batch) tests.named(test->name).emplace_back(&subject, test);
    }
  }
  // GoogleTest would pass over a name that it does not know, as in a list that was made on another driver.
  for (const std::string& pattern : options.filters) {
    if (pattern.find_first_of("*?") == std::string::npos) tests.named(pattern);
  }
  int code = RUN_ALL_TESTS();
  for (DeviceUnderTest& subject : subjects) code = subject.finish() ? code : exit_code::unexpected;
  if (testing::UnitTest::GetInstance()->test_to_run_count() == 0) throw UsageError("no case matches --gtest_filter");
  return code;
}

}  // namespace coopcheck
