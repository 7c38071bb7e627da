#include "framework/bundle/bundle_file.hpp"
#include "framework/files/run_file.hpp"
#include "tests/support/troubled.hpp"

namespace coopcheck::bundle_test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

using Failures = Troubled;

TEST_F(Failures, AWrongStrideIsNamedAndPicturedAndBundlesAreCapped) {
  EXPECT_EQ(run("trouble.stride", {"--tier", "full"}).code, 1);
  const auto all = results();
  for (const auto& [name, words] : Variables{{"load/stride8", "loaded from in with a stride of 8 elements, not 12"},
                                             {"load/stride16", "loaded from in with a stride of 16 elements, not 12"},
                                             {"store/stride8", "stored with a stride of 8 elements, not 12"},
                                             {"store/stride16", "stored with a stride of 16 elements, not 12"}}) {
    const Verdict& verdict = all.at("trouble.stride/" + name).verdict;
    EXPECT_THAT(verdict.message, HasSubstr("56 of 64 elements of out differ: every row; columns 1-7"));
    EXPECT_THAT(verdict.message, HasSubstr(words));
    EXPECT_THAT(verdict.picture, testing::MatchesRegex("(\\.#{7}\n){7}\\.#{7}"));
    EXPECT_EQ(verdict.pictured, (PicturedMatrix{8, 8, 56}));
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "results/failures/lavapipe"), {}), 3);
  EXPECT_THAT(read_run_file(folder / "results/run.json").record.notes,
              testing::Contains(HasSubstr("3 of 4 failures have a bundle")));
}

// The bundle of a load that was given the stride 8 for 12, moved away from its run.
class Bundles : public Troubled {
 protected:
  void SetUp() override {
    ASSERT_EQ(run(name).code, 1);
    fs::rename(folder / "results" / results().at(name).verdict.bundle, folder / "bundle");
    bundle = read_bundle(folder / "bundle");
    // It has no such family.
    program = COOPCHECK_PROGRAM;
  }

  [[nodiscard]] Finished replay(const std::string& path = "bundle") const {
    return coopcheck({"replay", path, "--device", "bundled"});
  }

  [[nodiscard]] Finished replay_with(const std::function<void(Bundle&)>& change) const {
    Bundle changed = bundle;
    change(changed);
    write_bundle({folder / "changed", "show"}, "", changed);
    return replay("changed");
  }

  const std::string name = "trouble.stride/load/stride8";
  Bundle bundle;
};

TEST_F(Bundles, OneHoldsTheSourcesTheModuleAndTheData) {
  EXPECT_THAT(text_of("bundle/source/khr/transfer.comp"), HasSubstr("coopMatLoad"));
  EXPECT_TRUE(exists("bundle/source/support/common.glsl"));
  EXPECT_THAT(text_of("bundle/source/defines.glsl"), HasSubstr("#define M_ROWS 8\n"));
  EXPECT_THAT(text_of("bundle/shader.spvasm"), HasSubstr("OpCooperativeMatrixLoadKHR"));
  // Column 0 is right, and column 1 was read 8 elements into the input, where it should have been 12.
  const std::string input = text_of("bundle/buffer0.input.bin");
  EXPECT_EQ(text_of("bundle/buffer1.expected.bin").substr(0, 8), input.substr(0, 4) + input.substr(48, 4));
  EXPECT_EQ(text_of("bundle/buffer1.actual.bin").substr(0, 8), input.substr(0, 4) + input.substr(32, 4));
  EXPECT_THAT(text_of("bundle/elements.csv"), testing::ContainsRegex("\"out\",0,0,0,[^\n]*,right\n[^\n]*,wrong\n"));
}

TEST_F(Bundles, ReplayRunsTheBundlesOwnData) {
  expect_ending(replay(), 1, "a stride of 8 elements, not 12");
  expect_ending(coopcheck({"replay", "bundle", "--device", "bundled", "--in-process"}), 1, ".#######");
  const auto mend = [](Bundle& x) { write_bits(x.dispatch.push_constants, 12, 4, 12); };
  expect_ending(replay_with(mend), 0, ": pass");
  // A pass would be only a part of the verdict.
  expect_ending(replay_with([&](Bundle& x) { mend(x), x.inspected = true; }), 77, "own checks pass");
}

TEST_F(Bundles, OneThatDoesNotFitIsUnsupported) {
  expect_ending(coopcheck({"replay", "bundle", "--device", "reference:rdna3"}), 77, "does not fit the device");
  expect_ending(replay_with([](Bundle& x) { x.pipeline.require({Feature::qcom_conversion}); }), 77,
                "lacks the feature");
  expect_ending(replay_with([](Bundle& x) { x.pipeline.required_subgroup_size = 128; }), 77, "subgroup");
  expect_ending(replay_with([](Bundle& x) { x.dispatch.buffers[0].descriptor_offset = 1; }), 77, "OffsetAlignment");
}

TEST_F(Bundles, EverySizeAndOffsetIsChecked) {
  const auto refuses = [&](const std::string& words, const std::function<void(Bundle&)>& change) {
    expect_ending(replay_with(change), 2, words);
  };
  const auto addresses = [](Bundle& x) -> Addresses& { return x.dispatch.buffers[1].checks[0].addresses; };
  refuses("outside its buffer", [&](Bundle& x) { addresses(x).values[5] = x.dispatch.buffers[1].bytes.size() - 3; });
  refuses("outside its buffer", [&](Bundle& x) { addresses(x).values[5] = SIZE_MAX - 1; });
  refuses("larger than its tables", [&](Bundle& x) { addresses(x).rows = UINT32_MAX; });
  refuses("push_offset must be", [](Bundle& x) { x.dispatch.addresses = {{249, 0}}; });
  refuses("buffer must be", [](Bundle& x) { x.dispatch.addresses = {{0, 2}}; });
  refuses("more than 256 bytes", [](Bundle& x) { x.dispatch.push_constants.resize(257); });
  refuses("workgroups[0] must be", [](Bundle& x) { x.dispatch.workgroups[0] = 65536; });
  refuses("descriptor_offset must be", [](Bundle& x) { x.dispatch.buffers[0].descriptor_offset = 1U << 31U; });
  refuses("no buffer for binding 1", [](Bundle& x) { x.dispatch.buffers.pop_back(); });
  refuses("not a case's name", [](Bundle& x) { x.name = "two names"; });
  refuses("shader.spv is invalid", [](Bundle& x) { x.spirv.resize(x.spirv.size() / 2); });
}

TEST_F(Bundles, OnlyPlainFilesOfAKnownVersionAndSizeAreRead) {
  const fs::path input = folder / "bundle/buffer0.input.bin";
  fs::resize_file(input, 513 * mebibyte);
  expect_ending(replay(), 2, "limit of 512 MiB");
  fs::remove(input);
  fs::create_symlink(file_with("outside"), input);
  expect_ending(replay(), 2, "no links");
  write_file_atomically(folder / "bundle/bundle.json", R"({"format_version": 2})");
  expect_ending(replay(), 2, "use a newer coopcheck");
}

TEST_F(Bundles, ClearingOneRemovesNothingOutsideIt) {
  const std::string outside = file_with("mine");
  const fs::path planted = folder / "results" / bundle_path("lavapipe", name);
  // A list of files that claims the user's, with any content.
  const std::string place = "* " + bundle_path("lavapipe", name);
  write_file_atomically(planted / "bundle.json", "{}");
  write_file_atomically(folder / "results/.coopcheck-files", text_of("results/.coopcheck-files") + "* ../input\n* " +
                                                                 outside + '\n' + place + "/link/input\n" + place +
                                                                 "/bundle.json\n");
  fs::create_directory_symlink(folder, planted / "link");
  EXPECT_EQ(run("query.enumerate").code, 0);
  EXPECT_FALSE(fs::exists(planted / "bundle.json"));
  EXPECT_EQ(text_of("input"), "mine");
}

}  // namespace
}  // namespace coopcheck::bundle_test
