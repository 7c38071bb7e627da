#include "tests/support/troubled.hpp"

namespace coopcheck::far_machine_test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Words = std::vector<std::string>;

// Stands in for ssh and adb. Its machine is the folder far/, where the last argument runs with no variable of the
// host's. tests/far/run.sh has the real ones.
constexpr std::string_view transport = R"sh(#!/bin/sh
for word; do line=$word; done
printf '%s\n' "${0##*/} $*" >>calls
test -e unreachable && echo "no route to it" >&2 && exit 255
test -e system && cat system && exit
cd far && exec env -i PATH="$PATH" sh -c "$(printf %s "$line" | sed 's|/data/local/tmp|tmp|g')"
)sh";

class FarMachine : public Command, public testing::WithParamInterface<Words> {
 protected:
  void SetUp() override {
    fs::create_directory(folder / "far");
    for (const char* name : {"bin/ssh", "bin/adb"}) {
      write_file_atomically(folder / name, transport);
      fs::permissions(folder / name, fs::perms::owner_all);
    }
  }

  [[nodiscard]] Finished run(const std::string& misbehaviour = "") const {
    // The copied agent has no loader beside it, and this machine may have none of its own.
    const fs::path lib = fs::path(program).parent_path().parent_path() / "lib";
    Words arguments{"run",
                    "--filter=khr.mul_add/f16*",
                    "--driver-env=COOPCHECK_MISBEHAVE=" + misbehaviour,
                    "--driver-env=COOPCHECK_PROFILE=lavapipe",
                    "--driver-env=ODD=it's $(a) \"word\"",
                    "--driver-env=VK_DRIVER_FILES=" + (lib / "coopcheck_reference_icd.json").string(),
                    "--driver-env=LD_LIBRARY_PATH=" + (lib / "coopcheck").string()};
    arguments.insert(arguments.end(), GetParam().begin(), GetParam().end());
    return coopcheck(arguments, {{"PATH", (folder / "bin").string() + ":/usr/bin:/bin"}});
  }

  [[nodiscard]] std::string calls() const { return read_file(folder / "calls"); }
};

TEST_P(FarMachine, TheAgentIsCopiedOnceAndRunsTheCases) {
  expect_ending(run(), 0, "PASSED");
  EXPECT_THAT(calls(),
              testing::AllOf(HasSubstr("chmod"), HasSubstr(GetParam().size() == 2 ? GetParam()[1] : "adb shell")));
  fs::remove(folder / "calls");
  expect_ending(run(), 0, "PASSED");
  EXPECT_THAT(calls(), testing::Not(HasSubstr("chmod")));
}

TEST_P(FarMachine, TheFarShellTellsHowADriverEndedTheAgent) {
  expect_ending(run("vkCreateComputePipelines:vanish"), 1, "exited with code 0 while the driver was creating");
}

TEST_P(FarMachine, OneMessageSaysWhatIsMissing) {
  write_file_atomically(folder / "system", "Windows_NT ARM64\n");
  expect_ending(run(), 2, "windows-aarch64, and its agent has not been built");
  write_file_atomically(folder / "system", "Darwin arm64\n");
  expect_ending(run(), 2, "there is no agent for Darwin arm64");
  write_file_atomically(folder / "unreachable", "");
  expect_ending(run(), 2, "no route to it");
}

INSTANTIATE_TEST_SUITE_P(, FarMachine,
                         testing::Values(Words{"--ssh", "user@board"}, Words{"--adb"}, Words{"--adb", "serial7"}));

}  // namespace
}  // namespace coopcheck::far_machine_test
