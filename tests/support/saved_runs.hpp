#pragma once

#include "framework/files/result_file.hpp"
#include "reports/run_report.hpp"
#include "tests/support/command.hpp"

namespace coopcheck {

// For the commands that read runs' folders. Most runs are made up, so that they can hold anything.
class SavedRuns : public Command {
 protected:
  static RunReport run_of(std::vector<Result> results, const std::string& slug = "gpu") {
    for (Result& result : results) result.device = slug;
    return {.record = {.version = "1.0", .devices = {{slug, slug, example_capabilities()}}},
            .results = with_parameters(std::move(results))};
  }

  static Result passing(std::string name) { return {.name = std::move(name)}; }
  static Result failing(std::string name, std::string message = "3 differ") {
    return {.name = std::move(name), .verdict = mismatch(std::move(message)), .expected = false};
  }

  void save(const std::string& name, const RunReport& run) const { write_whole_run(run, {folder / name, "run"}); }

  // A real run on the reference driver, where a column-major load of an 8-bit B matrix mistakes a long stride.
  [[nodiscard]] Finished run_loads(const std::string& out, bool with_fault, const std::string& shard = "1/1") const {
    return coopcheck({"run", "--device", "reference:rdna3", "--tier", "full", "--filter",
                      "khr.load_padded/s8_*/buffer/*", "--shard", shard, "--out", out},
                     with_fault ? Variables{{"COOPCHECK_FAULT", "load_stride_rounded"}} : Variables{});
  }

  void expect_refusal(const std::vector<std::string>& arguments, const std::string& words) const {
    const Finished finished = coopcheck(arguments);
    EXPECT_EQ(finished.code, 2) << words;
    EXPECT_THAT(finished.err, testing::HasSubstr(words));
  }
};

}  // namespace coopcheck
