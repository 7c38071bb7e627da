#include <regex>

#include "framework/files/run_file.hpp"
#include "framework/files/text.hpp"
#include "tests/support/troubled.hpp"

namespace coopcheck::scale_test {
namespace {

using testing::HasSubstr;
using Names = std::vector<std::string>;

Names lines_of(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  const std::vector<std::string_view> lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

using Shards = Troubled;

TEST_F(Shards, TheyShareOutEveryCaseOnceAndEvenlyAndSplitNoPipeline) {
  program = COOPCHECK_PROGRAM;
  const auto list = [&](const std::string& shard) {
    return lines_of(
        coopcheck({"list", "--device", "bundled", "--tier", "full", "--filter", "khr.load_padded", "--shard", shard})
            .out);
  };
  Names whole = list("1/1");
  Names joined;
  std::map<std::string, int> shard_of_pipeline;
  for (const int index : {1, 2, 3}) {
    const Names part = list(std::to_string(index) + "/3");
    EXPECT_NEAR(3.0 * static_cast<double>(part.size()) / static_cast<double>(whole.size()), 1, 0.1);
    // In this family, only the last part of a name is run-time data.
    for (const std::string& name : part) {
      EXPECT_EQ(shard_of_pipeline.emplace(name.substr(0, name.rfind('/')), index).first->second, index) << name;
    }
    joined.insert(joined.end(), part.begin(), part.end());
  }
  std::ranges::sort(whole);
  std::ranges::sort(joined);
  EXPECT_EQ(joined, whole);
}

TEST_F(Shards, EachRunsItsPartOfOnePlan) {
  const auto record_of = [&](const std::string& shard, const std::string& second_filter) {
    EXPECT_EQ(run("trouble.chatter", {"--filter", second_filter, "--shard", shard}).code, 0);
    return read_run_file(folder / "results/run.json").record.devices.at(0);
  };
  const RunDevice first = record_of("1/2", "trouble.warning");
  EXPECT_TRUE(results().contains("trouble.chatter/after"));
  EXPECT_EQ(first.planned_cases, 3);
  EXPECT_EQ(record_of("2/2", "trouble.warning").plan_hash, first.plan_hash);
  EXPECT_THAT(results(), testing::Each(testing::Key(HasSubstr("trouble.warning/"))));
  EXPECT_NE(record_of("1/2", "trouble.warning/after").plan_hash, first.plan_hash);
}

TEST_F(Shards, OneMayBeEmptyAndStillMerges) {
  EXPECT_EQ(run("trouble.chatter", {"--shard", "1/2", "--out", "1"}).code, 0);
  expect_ending(run("trouble.chatter", {"--shard", "2/2", "--out", "2"}), 77, "no case fell to this shard");
  EXPECT_THAT(text_of("2/junit.xml"), testing::Not(HasSubstr("<failure")));
  expect_ending(coopcheck({"report", "1", "2", "--out", "results"}), 0, "3 passed");
}

TEST_F(Shards, ABadOneIsRefused) {
  for (const char* shard : {"0/2", "3/2", "1/0", "2", "1/2/3", "one/two", "1/99999999999"}) {
    expect_ending(run("trouble.chatter", {"--shard", shard}), 2, "--shard is I/N");
  }
}

using Independence = Command;

TEST_F(Independence, NoVerdictDependsOnJobsWorkersOrderOrShards) {
  const auto verdicts_of = [&](const std::vector<Names>& runs) {
    Variables verdicts;
    for (Names command : runs) {
      command.insert(command.begin(), {"run", "--device=reference:lavapipe", "--filter=khr.store_padded/f*/address/*",
                                       "--filter=kernel.gemm"});
      EXPECT_LE(coopcheck(command, {{"COOPCHECK_FAULT", "address_store_ignores_stride"}}).code, 1);
      for (const auto& [name, result] : results()) {
        verdicts[name] = std::string(name_of(result.verdict.status)) + result.verdict.message;
      }
    }
    return verdicts;
  };
  const Variables serial = verdicts_of({{"--jobs=1"}});
  EXPECT_THAT(serial, testing::Contains(testing::Pair(testing::_, testing::StartsWith("fail"))));
  EXPECT_EQ(verdicts_of({{"--jobs=4", "--workers=1"}}), serial);
  EXPECT_EQ(verdicts_of({{"--jobs=5", "--workers=2"}}), serial);
  EXPECT_EQ(verdicts_of({{"--in-process"}}), serial);
  EXPECT_EQ(verdicts_of({{"--shard=3/3"}, {"--shard=1/3"}, {"--shard=2/3"}}), serial);
}

// Reads coopcheck's output as Mesa's gtest-runner does.
class GtestRunner : public Troubled {
 protected:
  [[nodiscard]] Names list() const {
    const Finished finished = coopcheck({"--device", "bundled", "--gtest_list_tests"});
    EXPECT_EQ(finished.code, 0) << finished.err;
    Names names;
    std::string suite;
    for (const std::string& line : lines_of(finished.out)) {
      if (line.find('.') != std::string::npos) {
        suite = line;
      } else {
        EXPECT_TRUE(!suite.empty() && line.starts_with("  ") && line.size() > 2) << line;
        names.push_back(suite + std::string(trimmed(line)));
      }
    }
    return names;
  }

  // Each test's status is the first word in brackets after its start.
  [[nodiscard]] Variables statuses_of(const Names& batch, int code) const {
    std::string filter = "--gtest_filter=";
    for (const std::string& name : batch) filter += (&name == &batch.front() ? "" : ":") + name;
    const Finished finished = coopcheck({"--device", "bundled", filter});
    EXPECT_EQ(finished.code, code) << finished.err;
    const std::regex start(R"(\[ RUN +\] (.*))");
    const std::regex bracketed(R"(\[\s*(\S*)\s*\]\s)");
    Variables statuses;
    std::string running;
    for (const std::string& line : lines_of(finished.out)) {
      std::smatch match;
      if (!std::regex_search(line, match, running.empty() ? start : bracketed)) continue;
      if (!running.empty()) statuses[running] = match[1];
      running = running.empty() ? match.str(1) : "";
    }
    return statuses;
  }
};

TEST_F(GtestRunner, TheListIsTheQuickTierAndNothingElse) {
  program = COOPCHECK_PROGRAM;
  Names listed = list();
  Names quick = lines_of(coopcheck({"list", "--device", "bundled"}).out);
  std::ranges::sort(listed);
  std::ranges::sort(quick);
  EXPECT_EQ(listed, quick);
}

TEST_F(GtestRunner, ABatchOf500NamesFromEitherTierRunsExactlyThose) {
  program = COOPCHECK_PROGRAM;
  Names batch = lines_of(coopcheck({"list", "--device", "bundled", "--tier", "full", "--filter", "khr.load_padded",
                                    "--filter", "!*/shared/*", "--filter", "khr.store_padded"})
                             .out);
  ASSERT_GE(batch.size(), 500);
  batch.resize(500);
  Variables passes;
  for (const std::string& name : batch) passes[name] = "OK";
  EXPECT_EQ(statuses_of(batch, 0), passes);
}

TEST_F(GtestRunner, NoMessageOrDriverSpeaksForATest) {
  const Variables wanted{{"trouble.chatter/culprit", "OK"},
                         {"trouble.mismatch/after", "OK"},
                         {"trouble.mismatch/culprit", "FAILED"},
                         {"trouble.stride/load/stride12", "OK"},
                         {"trouble.chatter/of_another_driver", "FAILED"}};
  Names batch;
  for (const auto& [name, status] : wanted) batch.push_back(name);
  EXPECT_EQ(statuses_of(batch, 1), wanted);
}

TEST_F(GtestRunner, AWrongDeviceOrSetupIsNeverGreen) {
  const std::string lost = file_with(R"({"format_version": 1, "slug": "gpu", "advertised": {}})");
  for (const std::string command : {"--gtest_list_tests", "--gtest_filter=trouble.chatter/after"}) {
    for (const Variables& setup :
         std::vector<Variables>{{{"VK_DRIVER_FILES", "absent.json"}},
                                {{"VK_DRIVER_FILES", COOPCHECK_BUNDLED_MANIFEST}, {"COOPCHECK_DEVICE", "voodoo"}},
                                {{"COOPCHECK_DEVICE", "bundled"}, {"COOPCHECK_BASELINE", "absent.csv"}},
                                {{"COOPCHECK_DEVICE", "bundled"}, {"COOPCHECK_SEED", "many"}},
                                {{"COOPCHECK_DEVICE", "bundled"}, {"COOPCHECK_EXPECT", lost}}}) {
      const Finished finished = coopcheck({command}, setup);
      EXPECT_EQ(finished.code, 1) << finished.err;
      EXPECT_EQ(finished.out, "");
    }
  }
  expect_ending(coopcheck({"--device", "bundled", "--gtest_filter=nothing.*"}), 1, "no case matches");
  expect_ending(coopcheck({"--device", "bundled", "--gtest_filter=*", "--shard", "1/2"}), 1, "--shard");
}

}  // namespace
}  // namespace coopcheck::scale_test
