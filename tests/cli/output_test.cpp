// No command changes a file that it did not write, or its own input.

#include <rapidcheck.h>
#include <sys/stat.h>

#include "tests/support/command.hpp"

namespace coopcheck::output_test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Words = std::vector<std::string>;

class Output : public Command {
 protected:
  void SetUp() override {
    ASSERT_EQ(failing({"run", "--filter", name, "--out", "a"}).code, 1);
    bundle = "a/" + results("a").at(name).verdict.bundle;
  }

  [[nodiscard]] Finished failing(Words words) const {
    if (std::ranges::count(Words{"run", "check", "reduce", "show", "fuzz"}, words[0]) > 0)
      words.insert(words.end(),
                   {"--device", "reference:rdna3", "--driver-env", "COOPCHECK_MISBEHAVE=vkCmdDispatch:do_nothing"});
    return coopcheck(words);
  }

  // What each file holds, or where each link leads.
  [[nodiscard]] std::map<fs::path, std::string> snapshot(const fs::path& inside = "") const {
    std::map<fs::path, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / inside)) {
      if (entry.is_symlink()) {
        files[entry.path()] = "a link to " + fs::read_symlink(entry.path()).string();
      } else if (entry.is_regular_file()) {
        files[entry.path()] = read_file(entry.path());
      }
    }
    return files;
  }

  // The first file of `before` that is gone or changed.
  [[nodiscard]] std::string lost_of(const std::map<fs::path, std::string>& before) const {
    const std::map<fs::path, std::string> now = snapshot();
    for (const auto& [path, content] : before) {
      if (!now.contains(path) || now.at(path) != content) return path;
    }
    return "";
  }

  const std::string name = "khr.load_padded/f16_a_16x16/row/buffer/pad8";
  std::string bundle;
};

TEST_F(Output, NoCommandChangesOtherFilesLinksOrItsInput) {
  const std::string slug = results("a").at(name).device;
  const std::vector<Words> commands{{"run", "--filter", name, "--baseline", "a/baselines/" + slug + ".csv"},
                                    {"run", "--rerun-failed", "a"},
                                    {"report", "a"},
                                    {"check", bundle},
                                    {"show", name},
                                    {"reduce", bundle, "--seconds", "0.01"},
                                    {"remake", bundle},
                                    {"export", bundle},
                                    {"fuzz", "--count", "1", "--grace", "0", "--jobs", "1"},
                                    {"score", "--mutants", "--conditions", "0", "--filter", name}};
  const Words names{"run.json",
                    "results.jsonl",
                    "index.html",
                    "failures",
                    bundle.substr(2) + "/shader.spv",
                    "baselines",
                    "shader.comp",
                    ".coopcheck-files",
                    "fuzz/" + slug + "/findings.txt",
                    "bundle.json",
                    "survivors.txt",
                    "STALE.txt",
                    "logs/" + slug + ".log"};
  const Words targets{"a/failures", "a/run.json", bundle + "/shader.comp", "a"};
  size_t turn = 0;
  EXPECT_TRUE(rc::check([&] {
    Words command = commands[turn++ % commands.size()];
    fs::remove_all(folder / "m");
    fs::create_directory(folder / "m");
    for (const std::string& file :
         *rc::gen::resize(3, rc::gen::container<std::set<std::string>>(rc::gen::elementOf(names)))) {
      const fs::path path = folder / "m" / file;
      // Never through a link that was just made.
      if (file.starts_with("failures/") && fs::exists(folder / "m/failures")) continue;
      fs::create_directories(path.parent_path());
      if (*rc::gen::element(true, false)) {
        write_file_atomically(path, "mine");
      } else {
        fs::create_symlink(folder / *rc::gen::elementOf(targets), path);
      }
    }
    // Only `run` may replace the run in a.
    Words outs{"m", "m", "m", "", ".", bundle, bundle + "/shader.comp", "m/index.html"};
    if (command[1] != "--filter") outs.emplace_back("a");
    command.insert(command.end(), {"--out", *rc::gen::elementOf(outs)});
    std::map<fs::path, std::string> before = snapshot("m");
    std::erase_if(before, [](const auto& file) { return file.second.empty(); });
    fs::copy(folder / "a", folder / "copy", fs::copy_options::recursive);
    before.merge(snapshot("a"));
    const Finished finished = failing(command);
    RC_LOG() << testing::PrintToString(command) << finished.err;
    const std::string lost = lost_of(before);
    for (const fs::directory_entry& entry : std::vector(fs::directory_iterator(folder), {})) {
      if (entry.path().filename() != "copy") fs::remove_all(entry.path());
    }
    fs::rename(folder / "copy", folder / "a");
    RC_ASSERT(lost.empty());
    RC_ASSERT(finished.code < 128);
  }));
}

TEST_F(Output, ExportReplacesOnlyItsOwnFileAndWritesThroughAPipe) {
  EXPECT_THAT(coopcheck({"export", bundle, "--out", file_with("int main() {}", "main.c")}).err,
              HasSubstr("is not from"));
  for (int i = 0; i < 2; ++i) EXPECT_EQ(coopcheck({"export", bundle, "--out", "case.c"}).code, 0);
  fs::create_symlink("case.c", folder / "link.c");
  EXPECT_EQ(coopcheck({"export", bundle, "--out", "link.c"}).code, 0);
  EXPECT_TRUE(fs::is_symlink(folder / "link.c"));
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), S_IRWXU), 0);
  const std::string script = R"("$0" export "$1" --out pipe & cat pipe)";
  EXPECT_EQ(run_program({"sh", "-c", script, program, bundle}, folder).out, read_file(folder / "case.c"));
}

TEST_F(Output, WhatCheckLeavesOutlivesARunAndAnotherCheckOfIt) {
  const std::string left = "results/" + bundle.substr(2);
  EXPECT_THAT(failing({"check", bundle}).out, HasSubstr("bundle: " + left + "\n"));
  const auto before = snapshot("results");
  EXPECT_THAT(failing({"check", left}).out, HasSubstr("bundle: " + left + "_\n"));
  for (int i = 0; i < 2; ++i) EXPECT_EQ(failing({"run", "--filter", name}).code, 1);
  EXPECT_EQ(lost_of(before), "");
}

TEST_F(Output, AFolderThatCannotBeWrittenCostsNoVerdictAndNoWork) {
  const std::string under_a_file = (file_with("") / "out").string();
  const Finished checked = failing({"check", bundle, "--out", under_a_file});
  EXPECT_EQ(checked.code, 1);
  EXPECT_THAT(checked.out, testing::AllOf(HasSubstr("THE DRIVER IS AT FAULT"), HasSubstr("no bundle: cannot create")));
  EXPECT_THAT(failing({"reduce", bundle, "--out", under_a_file}).err, testing::StartsWith("coopcheck: cannot create"));
}

TEST_F(Output, TwoCommandsDoNotShareAFolder) {
  const std::string fuzzed = "results/fuzz/" + results("a").at(name).device;
  fs::create_directories(folder / fuzzed);
  for (Words command : {Words{"fuzz", "--count", "1"}, Words{"reduce", bundle, "--out", fuzzed}}) {
    command.insert(command.begin(), {"flock", fuzzed, program});
    command.emplace_back("--device=reference:rdna3");
    EXPECT_THAT(run_program(command, folder).err, HasSubstr("another run"));
  }
}

TEST_F(Output, ABaselineThatIsReadIsWrittenBesideItself) {
  const std::string stem = "a/baselines/" + results("a").at(name).device;
  const std::string given = read_file(folder / (stem + ".csv"));
  EXPECT_EQ(
      coopcheck({"run", "--device=reference:rdna3", "--filter", name, "--out=a", "--baseline", stem + ".csv"}).code, 1);
  EXPECT_EQ(read_file(folder / (stem + ".csv")), given);
  EXPECT_EQ(read_file(folder / (stem + ".new.csv")), "");
}

TEST_F(Output, ARunWithNoListOfItsFilesIsStillReplaced) {
  fs::remove(folder / "a/.coopcheck-files");
  const auto before = snapshot(bundle);
  EXPECT_EQ(failing({"run", "--filter", name, "--out", "a"}).code, 1);
  EXPECT_EQ(lost_of(before), "");
}

}  // namespace
}  // namespace coopcheck::output_test
