#include <fmt/format.h>
#include <gtest/gtest.h>

#include <list>

#include "framework/cli/commands.hpp"
#include "framework/cli/setup.hpp"
#include "framework/model/errors.hpp"
#include "framework/run/case_runner.hpp"
#include "framework/run/selection.hpp"

namespace coopcheck {
namespace {

struct DeviceUnderTest {
  DeviceUnderTest(const Target& target, const RunOptions& options, Baseline known, std::vector<Case> selected)
      : device(target, options.validate),
        runner(device, options),
        baseline(std::move(known)),
        cases(std::move(selected)) {}

  OpenDevice device;
  CaseRunner runner;
  Baseline baseline;
  std::vector<Case> cases;
};

// One test runs its case on every chosen device that has it.
using Runs = std::vector<std::pair<DeviceUnderTest*, const Case*>>;

// Mesa's gtest-runner takes any word in square brackets for a test's status.
std::string without_brackets(std::string text) {
  std::ranges::replace(text, '[', '(');
  std::ranges::replace(text, ']', ')');
  return text;
}

class CaseTest : public testing::Test {
 public:
  explicit CaseTest(const Runs& runs) : runs_(&runs) {}

  void TestBody() override {
    bool any_passed = false;
    std::string excuses;
    for (const auto& [subject, test] : *runs_) {
      Result result{subject->device.target().slug, test->name, subject->runner.run(*test)};
      apply_baseline(subject->baseline, result);
      const Verdict& verdict = result.verdict;
      const bool known = result.expected && verdict.status == Status::fail;
      const std::string text = without_brackets(fmt::format("{}{} on {}: {}\n", known ? "known " : "",
                                                            name_of(verdict.status), result.device, verdict.message));
      if (!result.expected) ADD_FAILURE() << text;
      any_passed = any_passed || verdict.status == Status::pass;
      excuses += text;
    }
    if (!any_passed && !HasFailure()) GTEST_SKIP() << excuses;
  }

 private:
  const Runs* runs_;
};

void register_test(const std::string& name, const Runs& runs) {
  const std::string group(group_of(name));
  testing::RegisterTest(group.c_str(), name.c_str() + group.size() + 1, nullptr, nullptr, __FILE__, __LINE__,
                        [&runs]() -> testing::Test* { return new CaseTest(runs); });
}

}  // namespace

int gtest_command(const RunOptions& options, int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc > 1) throw UsageError(fmt::format("GoogleTest does not know the option {}", argv[1]));

  const std::vector<Target> targets = chosen_targets(options);
  std::map<std::string, Baseline> baselines = chosen_baselines(options, targets);
  // A filter that names cases exactly finds them in either tier.
  const std::string filter = GTEST_FLAG_GET(filter);
  Selection selection(filter.find_first_of("*?-") == std::string::npos ? Tier::full : options.tier, {});
  std::list<DeviceUnderTest> subjects;
  std::map<std::string, Runs> tests;
  for (const Target& target : targets) {
    DeviceUnderTest& subject = subjects.emplace_back(target, options, std::move(baselines[target.slug]),
                                                     selection.cases_for(target.capabilities));
    for (const Batch& batch : batches_of(subject.cases)) {
      for (const Case* test : batch) {
        Runs& runs = tests[test->name];
        if (runs.empty()) register_test(test->name, runs);
        runs.emplace_back(&subject, test);
      }
    }
  }
  const int code = RUN_ALL_TESTS();
  if (testing::UnitTest::GetInstance()->test_to_run_count() == 0 && !GTEST_FLAG_GET(list_tests)) {
    throw UsageError("no case matches --gtest_filter");
  }
  return code;
}

}  // namespace coopcheck
