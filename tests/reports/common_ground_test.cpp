#include "reports/analysis/common_ground.hpp"

#include <gmock/gmock.h>

#include <functional>

namespace coopcheck::common_ground_test {
namespace {

// What is said of a family with every combination of these values, in which `fails` says which cases fail.
std::string said_of(const std::vector<std::pair<std::string, std::vector<std::string>>>& axes,
                    const std::function<bool(const std::map<std::string, std::string>&)>& fails) {
  std::vector<Result> results{{.name = "khr.a"}};
  for (const auto& [key, values] : axes) {
    for (const Result& start : std::exchange(results, {})) {
      for (const std::string& value : values) {
        results.push_back(start);
        results.back().name += "/" + value;
        results.back().params.emplace_back(key, value);
      }
    }
  }
  DeviceResults part;
  for (Result& result : results) {
    std::map<std::string, std::string> values;
    for (const Param& param : result.params) values[param.key] = param.text;
    if (fails(values)) result.verdict = mismatch("");
    part.results.push_back(&result);
  }
  return common_ground(part.results, part);
}

const std::vector<std::string> types{"f16_a_16x16", "f16_b_16x16", "f16_a_8x8", "s8_a_16x16", "s8_b_8x8"};

TEST(CommonGround, ItNamesEveryParameterOfTheCause) {
  const auto fails = [](const auto& x) {
    return x.at("type") == "f16_a_16x16" && x.at("layout") == "col" && x.at("memory") == "shared" &&
           x.at("flow") == "odd";
  };
  EXPECT_EQ(said_of({{"type", types},
                     {"layout", {"row", "col"}},
                     {"memory", {"buffer", "address", "shared"}},
                     {"flow", {"even", "odd"}},
                     {"data", {"small", "dense"}}},
                    fails),
            "only f16_a_16x16, only shared, only odd, only col; no such case passed");
}

TEST(CommonGround, ItNamesACauseThatHasSeveralValues) {
  EXPECT_EQ(said_of({{"stride", {"s16", "s32", "s64", "u64"}}, {"type", types}},
                    [](const auto& x) { return x.at("stride").ends_with("64"); }),
            "only s64 or u64; no such case passed");
}

TEST(CommonGround, TheSameValueOfAnotherParameterHidesNothing) {
  EXPECT_EQ(said_of({{"pointee", {"f16", "s8"}}, {"type", {"s8_a_8x8", "s8_b_8x8"}}},
                    [](const auto& x) { return x.at("pointee") == "s8"; }),
            "only s8; no such case passed");
}

}  // namespace
}  // namespace coopcheck::common_ground_test
