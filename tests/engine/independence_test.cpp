#include "tests/support/fixtures.hpp"

namespace coopcheck {
namespace {

// A mistake that the interpreter shared with the oracles would go unseen. The build hides all their other headers.
TEST(Independence, TheInterpreterHasItsOwnNumberFormats) {
  size_t files = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(COOPCHECK_TEST_FOLDER "/../../reference/driver/engine")) {
    if (!file.is_regular_file()) continue;
    ++files;
    EXPECT_EQ(read_file(file.path()).find("number_format.hpp"), std::string::npos) << file.path();
  }
  EXPECT_GT(files, 0);
}

}  // namespace
}  // namespace coopcheck
