// The manual, and the lists that it leaves to the program.

#include <regex>
#include <set>

#include "tests/support/command.hpp"

namespace coopcheck::manual_test {
namespace {

using testing::HasSubstr;

using Manual = Command;

TEST_F(Manual, TheProgramListsFamiliesFaultsAndVariations) {
  const std::string families =
      coopcheck({"list", "--families", "--device=reference:rdna3", "--filter=khr.construct", "--filter=arm.load"}).out;
  EXPECT_THAT(families,
              testing::ContainsRegex("^arm.load\n  rules: arm[^\n]*\n  unsupported: the device lacks [^\n]*\n"
                                     "khr.construct\n  rules: khr.composite.fill\n  example: khr.construct/"));
  EXPECT_THAT(families, testing::EndsWith(" ...\n  layout: row col\n"));
  EXPECT_THAT(coopcheck({"list", "--faults"}).out, HasSubstr("\nsubtraction_swapped\tOpFSub of B matrices"));
  EXPECT_THAT(coopcheck({"list", "--variations"}).out, HasSubstr("\nsum_backwards\t"));
}

std::set<std::string> anchors_in(const std::filesystem::path& page) {
  std::set<std::string> anchors{""};
  const std::string text = lower_case(read_file(page));
  for (const std::string_view line : split(text, '\n')) {
    if (!line.starts_with("##")) continue;
    std::string anchor = std::regex_replace(std::string(line.substr(line.find(' ') + 1)), std::regex("[^-\\w ]"), "");
    std::ranges::replace(anchor, ' ', '-');
    anchors.insert(anchor);
  }
  return anchors;
}

TEST_F(Manual, EveryLinkLeadsToAPageAndAHeading) {
  const std::filesystem::path root = COOPCHECK_TEST_FOLDER "/../..";
  std::vector<std::filesystem::path> pages{std::filesystem::directory_iterator(root / "docs"), {}};
  std::erase_if(pages, [](const std::filesystem::path& page) { return page.extension() != ".md"; });
  pages.push_back(root / "README.md");
  const std::regex link(R"(\]\(([-\w/]+\.md)?(#([-\w]+))?\))");
  size_t links = 0;
  for (const std::filesystem::path& page : pages) {
    const std::string text = read_file(page);
    for (std::sregex_iterator found(text.begin(), text.end(), link), end; found != end; ++found, ++links) {
      const std::filesystem::path target = (*found)[1].matched ? page.parent_path() / found->str(1) : page;
      EXPECT_TRUE(exists(target) && anchors_in(target).contains(found->str(3))) << page.filename() << found->str();
    }
  }
  EXPECT_GT(links, 50);
}

}  // namespace
}  // namespace coopcheck::manual_test
