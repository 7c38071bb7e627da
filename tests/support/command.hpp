#pragma once

#include <map>
#include <string>
#include <vector>

#include "framework/model/result.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck {

struct Finished {
  int code = 0;
  std::string out;
  std::string err;
};

using Variables = std::map<std::string, std::string>;

// Runs a program in `folder` to its end. Of the COOPCHECK_ and VK_ variables, it sees only `variables`.
Finished run_program(const std::vector<std::string>& command, const std::filesystem::path& folder,
                     const Variables& variables = {});

inline void expect_ending(const Finished& finished, int code, const std::string& words) {
  EXPECT_EQ(finished.code, code) << finished.out << finished.err;
  EXPECT_THAT(finished.out + finished.err, testing::HasSubstr(words));
}

// A test that drives a real binary, in a folder of its own.
class Command : public InFolder {
 protected:
  [[nodiscard]] Finished coopcheck(std::vector<std::string> arguments, const Variables& variables = {}) const;
  // The results of the last run into `out`, by case name.
  [[nodiscard]] std::map<std::string, Result> results(const std::string& out = "results") const;

  std::string program = COOPCHECK_PROGRAM;
};

}  // namespace coopcheck
