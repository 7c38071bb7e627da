// What Windows, Android and sshd do otherwise than this machine, each played by a stand-in.
#include <elf.h>

#include <chrono>
#include <cstring>

#include "tests/support/misbehaving.hpp"

namespace coopcheck::real_machine_test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Words = std::vector<std::string>;

class RealMachine : public Misbehaving {
 protected:
  // A copy of the agent, which has no loader beside it, takes the one in far/.
  [[nodiscard]] Finished behind_android_loader(const std::string& before, Words more = {}) const {
    fs::create_directory(folder / "far");
    fs::copy(bin / "coopcheck-agent", folder / "far", fs::copy_options::skip_existing);
    for (const char* name : {"far/libvulkan.so.1", "far/libvulkan.so"})
      fs::copy(COOPCHECK_ANDROID_LOADER, folder / name, fs::copy_options::skip_existing);
    more.insert(more.begin(), {"run", "--filter=khr.mul_add/f16_f16_f32*/row_row/*", "--launch",
                               before + " LD_LIBRARY_PATH=far far/coopcheck-agent"});
    return coopcheck(more, {{"REAL_LOADER", lib / "coopcheck/libvulkan.so.1"},
                            {"INSTALLED_DRIVER", lib / "coopcheck_reference_icd.json"},
                            {"COOPCHECK_PROFILE", "lavapipe"}});
  }

  void write_manifest(const std::string& name, const std::string& library) const {
    write_file_atomically(
        folder / name,
        R"({"file_format_version": "1.0.0", "ICD": {"api_version": "1.4.0", "library_path" : ")" + library + "\"}}");
  }

  const fs::path bin = fs::path(program).parent_path();
  const fs::path lib = bin.parent_path() / "lib";
  const fs::path driver = lib / "libcoopcheck_reference_icd.so";
};

TEST_F(RealMachine, ARunStopsIfTheLoaderTakesAnotherDriverEvenOfTheSameName) {
  write_manifest("mine/icd.json", "./" + driver.filename().string());
  fs::copy(driver, folder / "mine");
  for (const std::string setting : {"VK_DRIVER_FILES=mine/icd.json", "VK_ICD_FILENAMES=mine",
                                    "VK_ADD_DRIVER_FILES=mine", "VK_DRIVER_FILES=absent.json"}) {
    const Finished finished = behind_android_loader("", {"--driver-env", setting});
    expect_ending(finished, 2, driver.filename().string() + ", and no driver of " + setting);
    EXPECT_FALSE(fs::exists(folder / "results/results.jsonl"));
  }
  expect_ending(behind_android_loader("", {"--device=bundled"}), 2, "and no driver of VK_DRIVER_FILES");
  expect_ending(behind_android_loader(""), 0, "PASSED");
}

TEST_F(RealMachine, TheChosenDriverIsKnownHoweverItsManifestSpellsIt) {
  fs::create_directory(folder / "é😀\"");
  fs::create_symlink(driver, folder / "é😀\"/link.so");
  write_manifest("escaped/icd.json", R"(..\/\u00e9\ud83d\ude00\"/link.so)");
  write_manifest("bare.json", "link.so");
  for (const char* list : {"escaped/icd.json", "escaped", "absent.json:bare.json"}) {
    const Finished finished =
        coopcheck({"devices", "--driver-env", "LD_LIBRARY_PATH=é😀\""}, {{"VK_DRIVER_FILES", list}});
    EXPECT_EQ(finished.code, 0) << finished.err;
    EXPECT_THAT(finished.out, testing::ContainsRegex("loaded: [^\n]*link.so"));
  }
}

TEST_F(RealMachine, ValidationTakesDebugUtilsFromTheLayer) {
  expect_ending(behind_android_loader("", {"--validate"}), 0, "PASSED");
  expect_ending(behind_android_loader("VK_LOADER_LAYERS_DISABLE='*' VK_LAYER_PATH=far", {"--validate"}), 2,
                "/data/local/debug/vulkan");
}

// The C library sizes a thread's stack by this limit.
TEST_F(RealMachine, ADriverGetsALargeStackWhereThreadsHaveSmallOnes) {
  expect_ending(behind_android_loader("ulimit -s 1000;"), 0, "PASSED");
}

TEST_F(RealMachine, TheAgentIsLinkedForLargePages) {
  const std::string file = read_file(bin / "coopcheck-agent", size_t{256} << 20U);
  Elf64_Ehdr header{};
  std::memcpy(&header, file.data(), sizeof header);
  std::vector<uint64_t> alignments;
  for (size_t i = 0; i < header.e_phnum; ++i) {
    Elf64_Phdr segment{};
    std::memcpy(&segment, &file.at(header.e_phoff + (i * header.e_phentsize)), sizeof segment);
    if (segment.p_type == PT_LOAD) alignments.push_back(segment.p_align);
  }
  EXPECT_THAT(alignments, testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(testing::Ge(16384))));
}

// The pause lets all that the agent says arrive at once.
TEST_F(RealMachine, AMissingLoaderIsNamed) {
  for (const char* name : {"far/libvulkan.so.1", "far/libvulkan.so"}) write_file_atomically(folder / name, "");
  expect_ending(behind_android_loader("mkfifo slow; (sleep 0.3; cat) <slow & exec >slow;"), 2,
                "cannot load the Vulkan loader");
}

TEST_F(RealMachine, TheExitCodeOfAFailedConnectionIsNoSignal) {
  for (const char* launch : {"exit 255", "{agent} | head -c 50; exit 255"})
    expect_ending(run("", {"--launch", launch}), 2,
                  "exited with code 255, as ssh and adb do when the connection fails");
}

// Like sshd, the command refuses a connection while ten others are logging in.
TEST_F(RealMachine, AgentsStartAtAPaceThatSshdAccepts) {
  const std::string launch =
      "echo >>started; mkdir -p pending/$$; test $(ls pending | wc -l) -le 10 || exit 255; sleep 0.3; rmdir "
      "pending/$$; "
      "exec {agent}";
  expect_ending(run("", {"--launch", launch, "--jobs=16", "--tier=full", "--filter=khr.load_padded"}), 0, "PASSED");
  EXPECT_GT(file_size(folder / "started"), 16);
}

// A slow machine can only lengthen the run, so the bound holds anywhere.
TEST_F(RealMachine, ResetsOfTheGpuKeepWithinTheMachinesLimit) {
  const auto start = std::chrono::steady_clock::now();
  const Finished finished =
      run("vkQueueSubmit:lose_device", {"--driver-env=COOPCHECK_RESET_LIMIT=2/1", "--jobs=4", "--max-losses=4"});
  const auto seconds = (std::chrono::steady_clock::now() - start) / std::chrono::seconds(1);
  expect_ending(finished, 1, "no more than 2 resets of its GPU in 1 s");
  EXPECT_THAT(calls("vkQueueSubmit.lose_device"), testing::AllOf(testing::Ge(3), testing::Le(2 * (seconds + 1))));
  EXPECT_GT(endings()["device_lost"], 0);
  for (const std::string limit : {"5", "5/60s", "-1/60", "5:60"})
    expect_ending(run("", {"--driver-env=COOPCHECK_RESET_LIMIT=" + limit}), 2, "takes RESETS/SECONDS");
}

}  // namespace
}  // namespace coopcheck::real_machine_test
