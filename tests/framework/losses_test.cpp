#include "framework/runner/losses.hpp"

#include <gmock/gmock.h>

namespace coopcheck::losses_test {
namespace {

using testing::HasSubstr;
using enum FailureKind;

Loss loss_of(const std::string& name, FailureKind kind, int from = 0, int to = 0) {
  const Clock::time_point start{std::chrono::hours(1)};
  return {failure(kind, ""), {name}, start + std::chrono::seconds(from), start + std::chrono::seconds(to)};
}

TEST(Losses, ACulpritExplainsAnotherAgentsLossOnlyIfItTookTheDeviceDownMeanwhile) {
  const auto is_explained = [](FailureKind culprits, FailureKind bystanders, int from, int to) {
    Losses losses(0, {loss_of("culprit", culprits, 0, 60), loss_of("bystander", bystanders, from, to)});
    losses.convict(loss_of("culprit", culprits, 1000, 1060), "family", true);
    return losses.unexplained().empty();
  };
  EXPECT_TRUE(is_explained(device_lost, device_lost, 59, 61));
  EXPECT_TRUE(is_explained(timeout, device_lost, -5, 5));
  EXPECT_FALSE(is_explained(timeout, device_lost, 61, 62));
  EXPECT_FALSE(is_explained(crash, device_lost, 1, 2));
  EXPECT_FALSE(is_explained(device_lost, crash, 1, 2));
}

TEST(Losses, AFamilyIsGivenUpBeforeTheRunAndKnownLossesDoNotCount) {
  Losses losses(40, {});
  for (int i = 0; i < 50; ++i) losses.convict(loss_of("known", crash), "known", false);
  for (int i = 0; i < 2; ++i) losses.convict(loss_of("hang", timeout), "hanging", true);
  EXPECT_THAT(losses.reason_to_give_up("hanging"), HasSubstr("in this family"));
  EXPECT_EQ(losses.reason_to_give_up("known"), "");

  // An unexplained loss counts once its suspect has been cleared.
  for (const char* name : {"one", "two"}) losses.add_suspect(losses.add(failure(timeout, "")), name, Clock::now());
  losses.close("one");
  EXPECT_EQ(losses.reason_to_give_up("known"), "");
  losses.close("two");
  EXPECT_THAT(losses.reason_to_give_up("known"), HasSubstr("in this run"));
}

}  // namespace
}  // namespace coopcheck::losses_test
