// Modules on which the decoder once crashed. tests/fuzz/decoder.cpp found those in corrupt/.

#include <cstring>

#include "framework/files/capability_file.hpp"
#include "reference/driver/engine/engine.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::driver {
namespace {

TEST(Corrupt, EachModuleIsDiagnosed) {
  const std::filesystem::path here = COOPCHECK_TEST_FOLDER;
  const Capabilities device = read_capability_file(here / "../../reference/driver/profiles/all.json").advertised;
  size_t modules = 0;
  for (const auto& file : std::filesystem::directory_iterator(here / "corrupt")) {
    const std::string bytes = read_file(file);
    std::vector<uint32_t> words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), 4 * words.size());
    EXPECT_THROW(compile(device, device.features, {}, words, "main", {}, {.require_full_subgroups = true}), Diagnosis)
        << file;
    ++modules;
  }
  EXPECT_GE(modules, 3);
}

}  // namespace
}  // namespace coopcheck::driver
