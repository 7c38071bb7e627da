#include "tests/support/saved_runs.hpp"

namespace coopcheck::diff_test {
namespace {

using testing::HasSubstr;

class Diff : public SavedRuns {
 protected:
  void expect_diff(const RunReport& before, const RunReport& after, int code, const std::string& words) const {
    save("old", before);
    save("new", after);
    const Finished finished = coopcheck({"diff", "old", "new"});
    EXPECT_EQ(finished.code, code) << finished.out << finished.err;
    EXPECT_THAT(finished.out + finished.err, HasSubstr(words));
  }

  const RunReport good = run_of({passing("khr.a/x")});
  const RunReport bad = run_of({failing("khr.a/x", "3 differ\nmore")});
  const RunReport warned = run_of({{.name = "khr.a/x", .verdict = {.warning = "inexact"}}});
  const RunReport unsupported = run_of({{.name = "khr.a", .verdict = unsupported_verdict("no feature")}});
};

TEST_F(Diff, APlantedFaultIsANewFailureAndThenAFix) {
  EXPECT_EQ(run_loads("good", false).code, 0);
  EXPECT_EQ(run_loads("bad", true).code, 1);
  const Finished broken = coopcheck({"diff", "good", "bad"});
  EXPECT_EQ(broken.code, 1);
  EXPECT_THAT(broken.out, HasSubstr("in common: only b, only col;"));
  const Finished mended = coopcheck({"diff", "bad", "good"});
  EXPECT_EQ(mended.code, 0);
  EXPECT_THAT(mended.out, HasSubstr("Fixes ("));
}

TEST_F(Diff, NewFailuresAndWarningsAreRegressions) {
  expect_diff(good, bad, 1, "New failures (1):\n    khr.a: 1 case\n      khr.a/x: pass -> mismatch: 3 differ\n");
  expect_diff(good, warned, 1, "New warnings (1):\n    khr.a: 1 case\n      khr.a/x: pass -> warning: inexact\n");
  expect_diff(unsupported, bad, 1, "unsupported -> mismatch");
  RunReport known_crash = run_of({{.name = "khr.a/x", .verdict = failure(FailureKind::crash, "")}});
  expect_diff(bad, known_crash, 1, "mismatch -> crash");
  known_crash.results.push_back({"", "run.listing", failure(FailureKind::crash, "signal 11"), false});
  expect_diff(run_of({known_crash.results[0]}), known_crash, 1, "run.listing: crash: signal 11");
}

TEST_F(Diff, ACompiledCaseIsNoFix) {
  const RunReport compiled = run_of({{.name = "khr.a/x", .verdict = {.status = Status::compiled}}});
  expect_diff(bad, compiled, 0, "Cases that were not run again (1)");
  expect_diff(compiled, compiled, 0, "No change");
  expect_diff(compiled, bad, 1, "compiled -> mismatch");
  expect_diff(compiled, unsupported, 1, "Lost support (1)");
}

TEST_F(Diff, DevicesPairByIdentityOrAsTheUserSays) {
  RunReport other = run_of({failing("khr.a/x")}, "other");
  expect_diff(good, other, 1, "khr.a/x: pass -> mismatch");
  other = run_of({passing("khr.a/x")}, "other");
  Identity& identity = other.record.devices[0].capabilities.identity;
  identity.device_name += " (LLVM 21)";
  expect_diff(good, other, 0, "gpu -> other [hardware]");
  ++identity.device_id;
  expect_diff(good, other, 1, "the device is gone");
  EXPECT_EQ(coopcheck({"diff", "old", "new", "--pair", "gpu=other"}).code, 0);
  expect_refusal({"diff", "old", "new", "--pair", "other=gpu"}, R"(OLD among ["gpu"] and NEW among ["other"])");
}

TEST_F(Diff, LostSupportIsARegression) {
  expect_diff(good, unsupported, 1,
              "Lost support (1):\n    khr.a: 1 case\n      khr.a/x: pass -> unsupported: no feature");
  RunReport other = run_of(good.results, "other");
  ++other.record.devices[0].capabilities.identity.device_id;
  expect_diff(good, other, 1, "Lost support (1):\n    the device is gone");
  RunReport poorer = good;
  Capabilities& device = poorer.record.devices[0].capabilities;
  std::erase(device.entries, s8_entry);
  expect_diff(good, poorer, 1, "Lost support (1):\n    the entry s8_u8_s32_s32_16x16x32_sat\n");
  device.features = {Feature::cooperative_matrix};
  expect_diff(good, poorer, 1, "feature cooperativeMatrixReductions of VK_NV_cooperative_matrix2");
  expect_diff(poorer, good, 0, "New support");
}

TEST_F(Diff, ItLosesWhatExpectLoses) {
  RunReport other = good;
  Capabilities& device = other.record.devices[0].capabilities;
  for (Entry& entry : device.flexible_entries) entry.k /= 2;
  expect_diff(good, other, 0, "New support");
  expect_diff(other, good, 1, "the multiples of ");
  device = good.record.devices[0].capabilities;
  device.extensions.emplace_back("VK_ZZZ_cooperative_more");
  expect_diff(other, good, 1, "Lost support (1):\n    the extension VK_ZZZ_cooperative_more\n");
  // Another release may not have asked about it.
  other.record.version = "1.1";
  expect_diff(other, good, 0, "No change");
}

TEST_F(Diff, ADisputedCaseIsNoRegression) {
  RunReport disputed = bad;
  disputed.results[0].verdict.status = Status::disputed;
  expect_diff(good, disputed, 0, "Newly disputed (1):\n    khr.a: 1 case\n      khr.a/x: pass -> mismatch: 3 differ\n");
  expect_diff(bad, disputed, 0, "No change");
  expect_diff(disputed, good, 0, "Fixes (1)");
}

TEST_F(Diff, OtherChangesAreShownApart) {
  expect_diff(bad, bad, 0, "No change");
  expect_diff(bad, good, 0, "Fixes (1):\n    khr.a: 1 case\n      khr.a/x: mismatch -> pass\n");
  expect_diff(warned, good, 0, "warning -> pass");
  expect_diff(good, run_of({passing("khr.b/x")}), 0, "Cases that were not run again (1):\n    khr.a: 1 case");
  const auto rounding = [](const char* way) {
    return run_of({{.name = "khr.a/x", .verdict = {.measurements = {{"fingerprint/e/rounding", way}}}}});
  };
  expect_diff(rounding("up"), rounding("down"), 0, "Changed fingerprints (1):\n    fingerprint/e/rounding: up -> down");
}

TEST_F(Diff, ACaseThatANewerCoopcheckAddedIsNoRegression) {
  RunReport more = run_of({passing("khr.a/x"), passing("khr.a/y"), failing("khr.a/z")});
  expect_diff(good, more, 1, "New failures (1)");
  more.record.version = "1.1";
  expect_diff(good, more, 0, "Added cases (2):\n    khr.a: 2 cases\n      khr.a/z: mismatch: 3 differ\n");
}

TEST_F(Diff, ACaseOfANewlyAdvertisedEntryIsTheDriversWhateverTheVersion) {
  RunReport poorer = good;
  std::erase(poorer.record.devices[0].capabilities.entries, s8_entry);
  RunReport more = run_of({passing("khr.a/x"), failing("khr.a/s8_u8_s32_s32_16x16x32_sat")});
  more.record.version = "1.1";
  expect_diff(poorer, more, 1, "New failures (1)");
}

TEST_F(Diff, APartOfARunCannotPass) {
  RunReport stopped = good;
  stopped.record.complete = false;
  expect_diff(good, stopped, 2, "new is incomplete");
  RunReport half = good;
  half.record.options.shard = {1, 2};
  expect_diff(good, half, 2, "not the same shard");
  expect_refusal({"diff", "old"}, "DIR");
}

}  // namespace
}  // namespace coopcheck::diff_test
