// Sound kernels of the kinds that people write. The third line of each has its options, and -DFAULT spoils it a little.
#include <regex>

#include "own_shader.hpp"

namespace coopcheck::kernel_test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> kernel_names() {
  std::vector<std::string> names;
  for (const fs::directory_entry& file : fs::directory_iterator(COOPCHECK_KERNELS)) {
    if (file.path().extension() == ".comp") names.push_back(file.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

class Kernel : public OwnShader, public testing::WithParamInterface<std::string> {};

void expect_tight(const std::string& account) {
  static const std::regex line(R"(\((\w+)[^)]*\): (\d+) of (\d+) written[^\n]*?(?:bound of ([^%]+)%|exactly))");
  size_t lines = 0;
  for (std::sregex_iterator each(account.begin(), account.end(), line), end; each != end; ++each, ++lines) {
    const std::smatch& found = *each;
    EXPECT_GE(std::stod(found[2]), 0.95 * std::stod(found[3])) << account;
    if (found[1] == "f32" && found[4].matched) {
      EXPECT_LT(std::stod(found[4]), 1) << account;
    }
  }
  EXPECT_GT(lines, 0) << account;
}

TEST_P(Kernel, PassesWithTightBoundsAndFailsWhenSpoilt) {
  const std::string path = fs::path(COOPCHECK_KERNELS) / (GetParam() + ".comp");
  const std::string text = read_file(path);
  const size_t start = text.find("// check:") + 9;
  const std::string options = text.substr(start, text.find('\n', start) - start) + " -DM=8 -DN=8 -DK=8 -DK8=8";
  // Which of its inexact values equals their maximum is for rounding to decide.
  if (GetParam() == "router_top1") return expect_ending(check_file(path, options), 2, "that rounding decides");
  // lavapipe crashes in exp() of an f16.
  const std::string device = GetParam() == "silu_f16" ? " --device reference" : " --device bundled";
  const Finished sound = check_file(path, options + device);
  expect_ending(sound, 0, "The shader is sound, and the driver agrees");
  expect_tight(sound.out);

  const Finished compiled =
      run_program({COOPCHECK_GLSLANG, "--target-env", "vulkan1.3", "-P#extension GL_GOOGLE_include_directive : enable",
                   "-DFAULT", "-DM=8", "-DN=8", "-DK=8", "-DK8=8", "-o", "spoilt.spv", path},
                  folder);
  ASSERT_EQ(compiled.code, 0) << compiled.out;
  expect_ending(check_file(path, options + device,
                           {{"VK_ADD_LAYER_PATH", COOPCHECK_SWAPPING_LAYER},
                            {"VK_INSTANCE_LAYERS", "VK_LAYER_COOPCHECK_swap"},
                            {"SWAP_MARK", GetParam() + ".comp"},
                            {"SWAP_WITH", folder / "spoilt.spv"}}),
                1, "THE DRIVER IS AT FAULT: mismatch");
}

INSTANTIATE_TEST_SUITE_P(Each, Kernel, testing::ValuesIn(kernel_names()), [](const auto& x) { return x.param; });

}  // namespace
}  // namespace coopcheck::kernel_test
