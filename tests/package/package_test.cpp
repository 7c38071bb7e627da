#include "framework/files/text.hpp"
#include "tests/support/command.hpp"

namespace coopcheck::package_test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Installed once, and then moved.
class Package : public Command {
 protected:
  static void SetUpTestSuite() {
    fs::create_directories(home);
    installing = run_program({COOPCHECK_CMAKE, "--install", COOPCHECK_BUILD_FOLDER, "--prefix", "first"}, home);
    if (installing.code == 0) fs::rename(home / "first", root);
  }
  static void TearDownTestSuite() { fs::remove_all(home); }

  void SetUp() override {
    ASSERT_EQ(installing.code, 0) << installing.err;
    program = root / "bin/coopcheck";
  }

  [[nodiscard]] Variables driver(const std::string& library) const {
    const std::string manifest =
        R"({"file_format_version": "1.0.0", "ICD": {"api_version": "1.3.0", "library_path": ")";
    return {{"VK_DRIVER_FILES", file_with(manifest + library + "\"}}", "icd.json")}};
  }

  static inline const fs::path home =
      fs::temp_directory_path() / ("coopcheck package " + std::to_string(std::random_device{}()));
  static inline const fs::path root = home / "moved";
  static inline Finished installing;
};

TEST_F(Package, ItRunsOnItsOwnLibrariesAndTheSystemsAlone) {
  const Finished finished =
      coopcheck({"run", "--device", "reference", "--filter", "khr.construct/f32*"},
                {{"LD_BIND_NOW", "1"}, {"LD_DEBUG", "libs"}, {"LD_DEBUG_OUTPUT", folder / "linker"}});
  EXPECT_EQ(finished.code, 0) << finished.out << finished.err;
  EXPECT_THAT(read_file(folder / "results/index.html"), HasSubstr("simulated"));

  // The dynamic linker does not so much as try a file in the build tree or in conda's prefix.
  std::string log;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().stem() == "linker") log += read_file(entry.path());
  }
  EXPECT_THAT(log, AllOf(HasSubstr("lib/coopcheck/libvulkan.so.1"), HasSubstr("lib/coopcheck/libstdc++")));
  for (const std::string_view line : split(log, '\n')) {
    if (line.find("trying file=") == std::string_view::npos || line.find(root.string()) != std::string_view::npos)
      continue;
    EXPECT_THAT(std::string(line), testing::ContainsRegex("file=(/usr)?/lib"));
  }
}

TEST_F(Package, EachLibraryHasItsLicence) {
  const std::map<std::string, std::string> packages{
      {"libSPIRV", "spirv-tools"}, {"libabsl_", "libabseil"},   {"libfmt.", "fmt"},
      {"libglslang", "glslang"},   {"libgtest.", "gtest"},      {"libpugixml.", "pugixml"},
      {"libre2.", "libre2-11"},    {"libstdc++.", "libstdcxx"}, {"libvulkan.", "libvulkan-loader"}};
  std::set<std::string> needed{"cli11", "eigen", "inja", "libvulkan-headers", "nlohmann_json", "volk"};
  for (const auto& entry : fs::directory_iterator(root / "lib/coopcheck")) {
    const std::string name = entry.path().filename();
    const auto found = std::ranges::find_if(packages, [&](const auto& x) { return name.starts_with(x.first); });
    if (!entry.is_directory()) needed.insert(found == packages.end() ? name : found->second);
  }
  for (const std::string& name : needed) {
    const fs::path texts = root / "share/coopcheck/licenses" / name;
    ASSERT_TRUE(fs::is_directory(texts)) << name;
    EXPECT_THAT(lower_case(read_file(fs::directory_iterator(texts)->path())),
                testing::ContainsRegex("licen|permission"))
        << name;
  }
}

TEST_F(Package, ItHasNoBundledDriver) {
  const Finished finished = coopcheck({"run", "--device", "bundled"});
  EXPECT_EQ(finished.code, 2);
  EXPECT_THAT(finished.err, HasSubstr("there is no bundled lavapipe"));
}

TEST_F(Package, ItsCtestFileTestsTheLoadersDevices) {
  const std::vector<std::string> ctest{COOPCHECK_CTEST, "--test-dir", root, "-R", "query", "--no-tests=error"};
  const Finished finished =
      run_program(ctest, folder, {{"VK_DRIVER_FILES", COOPCHECK_BUNDLED_MANIFEST}, {"COOPCHECK_OUT", folder}});
  EXPECT_EQ(finished.code, 0) << finished.out << finished.err;
  EXPECT_EQ(results("query").at("query.enumerate/exact").device, "llvmpipe");
  EXPECT_THAT(read_file(folder / "query/run.json"), testing::ContainsRegex(R"("devices": \[\s*"all")"));
}

TEST_F(Package, ADriverMeetsNothingOfOursButTheAgentAndTheLoader) {
  const auto probe = [&](const std::vector<std::string>& command) {
    EXPECT_EQ(coopcheck(command, driver(COOPCHECK_PROBE_DRIVER)).code, 2);
    return read_file(folder / "probe.txt");
  };
  for (const fs::path& host : {root / "bin/coopcheck", fs::path(COOPCHECK_PROGRAM)}) {
    program = host;
    const std::string found = probe({"devices"});
    EXPECT_THAT(found, AllOf(HasSubstr("SPIRV-Tools: the driver's own"), HasSubstr("/libstdc++.so.6")));
    for (const std::string_view line : split(found, '\n')) {
      if (line.find('/') == std::string_view::npos) continue;
      EXPECT_THAT(std::string(line.substr(line.find('/'))),
                  testing::ContainsRegex(
                      "^(/usr)?/lib|/probe/|/coopcheck-agent$|/coopcheck/libvulkan.so.1$|^/etc/ld.so.cache"));
    }
  }
  // The probe can tell: on a thread of the host, it does get ours.
  EXPECT_THAT(probe({"run", "--in-process"}), Not(HasSubstr("own\n")));
}

TEST_F(Package, TheAgentIsSmallAndLinksOnlyTheCLibrary) {
  const fs::path agent = root / "bin/coopcheck-agent";
  EXPECT_LT(fs::file_size(agent), 2'000'000);
  const std::string libraries = run_program({"ldd", agent}, folder).out;
  for (const std::string_view line : split(trimmed(libraries), '\n')) {
    EXPECT_THAT(std::string(line), testing::ContainsRegex("linux-vdso|/ld-linux|\\slib(c|m|dl|pthread)\\.so"));
  }
}

// This one brings LLVM, SPIRV-Tools and a C++ runtime of its own, and compiles and runs shaders with them.
TEST_F(Package, ItTestsARealDriver) {
  const Finished finished =
      coopcheck({"run", "--filter", "khr.construct/f32*"}, {{"VK_DRIVER_FILES", COOPCHECK_BUNDLED_MANIFEST}});
  EXPECT_EQ(finished.code, 0) << finished.out << finished.err;
}

TEST_F(Package, ItLoadsADistributionsMesa) {
  if (!fs::exists(COOPCHECK_DISTRIBUTION_MESA)) GTEST_SKIP() << ".ci/run has not unpacked Debian's mesa-vulkan-drivers";
  const Variables mesa = driver(COOPCHECK_DISTRIBUTION_MESA);
  const Finished listing = coopcheck({"devices"}, mesa);
  EXPECT_THAT(listing.out, HasSubstr("llvmpipe")) << listing.err;
  const Finished finished = coopcheck({"run", "--filter", "khr.construct"}, mesa);
  // Debian 12's has no cooperative matrices, and a later one may.
  const bool has_matrices =
      read_file(folder / "results/run.json").find("\"cooperativeMatrix\": true") != std::string::npos;
  EXPECT_EQ(finished.code, has_matrices ? 0 : 77) << finished.out << finished.err;
}

}  // namespace
}  // namespace coopcheck::package_test
