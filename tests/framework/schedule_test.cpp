#include "framework/runner/schedule.hpp"

#include "framework/runner/attribution.hpp"
#include "framework/runner/catalog.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck {
namespace {

using testing::HasSubstr;

const Capabilities device = device_with({f16_entry, s8_entry});

TEST(Schedule, SlowFamiliesComeFirstAndFamiliesAreMixed) {
  const std::vector<Case> cases =
      Selection(Tier::full, {"kernel.gemm", "khr.load_padded", "khr.store_padded"}).cases_for(device);
  const std::vector<Batch> batches = batches_of(cases);
  const std::vector<Batch> ordered = in_running_order(batches);
  EXPECT_TRUE(std::ranges::is_permutation(ordered, batches));
  const auto family = [](const Batch& batch) { return batch.front()->family->name; };
  EXPECT_TRUE(std::ranges::is_partitioned(ordered, [&](const Batch& x) { return family(x) == "kernel.gemm"; }));
  size_t changes = 0;
  for (size_t i = 1; i < ordered.size(); ++i) changes += family(ordered[i]) != family(ordered[i - 1]) ? 1 : 0;
  EXPECT_GT(changes, ordered.size() / 4);
}

TEST(Schedule, TheCrewFitsTheDeviceTheTierAndTheWork) {
  const Identity gpu{.device_type = DeviceType::discrete_gpu};
  const Identity software{.device_type = DeviceType::cpu};
  EXPECT_EQ(crew_for(gpu, {.jobs = 16}, 100), (Crew{1, 16}));
  EXPECT_EQ(crew_for(gpu, {.jobs = 40}, 100), (Crew{3, 14}));
  EXPECT_EQ(crew_for(gpu, {.tier = Tier::full, .jobs = 16}, 100), (Crew{8, 2}));
  EXPECT_EQ(crew_for(gpu, {.tier = Tier::full, .jobs = 16}, 0), (Crew{1, 1}));
  EXPECT_EQ(crew_for(software, {.jobs = 16}, 3), (Crew{3, 1}));
  EXPECT_EQ(crew_for(software, {.jobs = 16, .workers = 4}, 100), (Crew{4, 4}));
  EXPECT_EQ(crew_for(gpu, {.jobs = 2, .workers = 4}, 100), (Crew{2, 1}));
}

TEST(Attribution, ACulpritExplainsAnotherWorkersLossOnlyIfItTookTheDeviceDownAtThatTime) {
  const Case culprit{.name = "culprit"};
  const Case bystander{.name = "bystander"};
  const auto report = [&](FailureKind culprits, FailureKind bystanders, int seconds_later) {
    const Loss first{.verdict = failure(culprits, ""), .in_flight = {&culprit}};
    const Loss second{.verdict = failure(bystanders, ""),
                      .in_flight = {&bystander},
                      .when = first.when + std::chrono::seconds(seconds_later)};
    return unattributed_verdict({first, second}, {&culprit}, 60).value_or(Verdict{}).message;
  };
  using enum FailureKind;
  EXPECT_EQ(report(device_lost, device_lost, 1), "");
  EXPECT_EQ(report(timeout, device_lost, -5), "");
  for (const std::string& text :
       {report(device_lost, device_lost, 61), report(crash, device_lost, 1), report(device_lost, crash, 1)}) {
    EXPECT_THAT(text, HasSubstr("bystander"));
    EXPECT_THAT(text, testing::Not(HasSubstr("culprit")));
  }
}

TEST(Catalog, FindsWhatTheSelectionHasAndNothingElse) {
  Catalog catalog(device);
  for (const Case& each : Selection(Tier::quick, {"khr.mul_add", "khr.generated"}).cases_for(device)) {
    EXPECT_TRUE(*catalog.case_named(each.name).pipeline == *each.pipeline) << each.name;
  }
  for (const char* name : {"khr.mul_add/nothing", "no.family/at_all"}) {
    EXPECT_THAT(refusal_of([&] { catalog.case_named(name); }), HasSubstr(name));
  }
}

}  // namespace
}  // namespace coopcheck
