#include "framework/files/text.hpp"

#include <sys/resource.h>

#include <csignal>

#include "framework/files/list_file.hpp"
#include "tests/support/command.hpp"

namespace coopcheck::text_test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using TextFile = InFolder;
using ListFile = InFolder;

TEST(Text, SpellsOutOnlyWhatCannotBeShown) {
  EXPECT_EQ(printable("a \"b\" C:\\new\t\xc3\xa9\n"), "a \"b\" C:\\new\t\xc3\xa9\n");
  EXPECT_EQ(printable("\x1b[2J\r\0\x7f"s), R"(\x1b[2J\r\x00\x7f)");
  EXPECT_EQ(printable("\xff|\xc3|\xed\xa0\x80|\xef\xbf\xbf|\xe2\x82"), R"(\xff|\xc3|\xed\xa0\x80|\uffff|\xe2\x82)");
  EXPECT_EQ(printable_line("a|b\nc,d", "|"), R"(a\x7cb\x0ac,d)");
  EXPECT_EQ(printable(""), "");
}

TEST_F(TextFile, CreatesFoldersReplacesAndLeavesNothingElse) {
  const fs::path path = folder / "a" / "b" / "file";
  write_file_atomically(path, std::string(100000, 'x'));
  EXPECT_EQ(read_file(path), std::string(100000, 'x'));
  write_file_atomically(path, hostile_text);
  EXPECT_EQ(read_file(path), hostile_text);
  EXPECT_EQ(std::distance(fs::directory_iterator(path.parent_path()), {}), 1);
}

TEST_F(TextFile, KeepsTheOldContentWhenTheNewDoesNotFit) {
  const fs::path path = file_with("old");
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit small{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  const std::string message = refusal_of([&] { write_file_atomically(path, std::string(200, 'x')); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_EQ(message, "cannot write " + path.string() + ": File too large");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(TextFile, SaysThatTheDiskIsFull) {
  EXPECT_EQ(refusal_of([] { OutputFile("/dev/full").write("x"); }), "cannot write /dev/full: No space left on device");
}

TEST_F(TextFile, NamesThePathAndTheCause) {
  const fs::path file = file_with("");
  EXPECT_THAT(refusal_of([&] { read_file(folder / "absent"); }), HasSubstr("absent: No such file"));
  EXPECT_THAT(refusal_of([&] { read_file(folder); }), HasSubstr("Is a directory"));
  EXPECT_THAT(refusal_of([&] { write_file_atomically(file / "below", ""); }),
              AllOf(HasSubstr(file.string()), HasSubstr("Not a directory")));
}

TEST_F(TextFile, RefusesAFileBeyondTheLimitEvenIfItsSizeIsUnknown) {
  const fs::path path = file_with(std::string(mebibyte, 'x'));
  EXPECT_EQ(read_file(path, mebibyte).size(), mebibyte);
  fs::resize_file(path, mebibyte + 1);
  EXPECT_THAT(refusal_of([&] { read_file(path, mebibyte); }), HasSubstr("limit of 1 MiB"));
  EXPECT_THAT(refusal_of([] { read_file("/dev/zero", mebibyte); }), HasSubstr("limit of 1 MiB"));
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const unsigned unit : text) {
    const auto high = static_cast<char>(unit >> 8U);
    const auto low = static_cast<char>(unit & 0xffU);
    bytes += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

TEST_F(ListFile, ReadsTheSameLinesHoweverTheyWereSaved) {
  const std::string comment = "# \xc3\xa9\xf0\x9f\x98\x80";
  const std::u16string wide = u"\ufeff# \u00e9\U0001f600\r\n\r\na,b\r\n";
  for (const std::string& content : {comment + "\n\na,b\n", comment + "\r\n \t\r\n  a,b ",
                                     "\xef\xbb\xbf" + comment + "\n\na,b", utf16(wide, false), utf16(wide, true)}) {
    EXPECT_THAT(read_list(file_with(content)), ElementsAre(comment, "", "a,b")) << printable(content);
  }
  EXPECT_THAT(read_list(file_with("")), ElementsAre());
}

TEST_F(ListFile, BlankLinesCostNoMemory) {
  const std::string blank(4 * mebibyte, '\n');
  EXPECT_THAT(read_list(file_with("a" + blank)), ElementsAre("a"));
  EXPECT_THAT(refusal_of([&] { read_list(file_with(blank + "a")); }), HasSubstr("the limit of 1000000 lines"));
}

TEST_F(ListFile, RefusesWhatIsNotText) {
  const auto refusal = [&](const std::string& content) { return refusal_of([&] { read_list(file_with(content)); }); };
  EXPECT_THAT(refusal("a\nb\0c\n"s), HasSubstr("input:2: the line holds a NUL byte"));
  EXPECT_THAT(refusal(utf16(u"\ufeffa", false) + "b"), HasSubstr("ends inside a UTF-16 character"));
  EXPECT_THAT(refusal(utf16(std::u16string{0xfeff, 0xdc00, u'a'}, false)), HasSubstr("not valid UTF-16"));
}

TEST(Text, AShellReadsAQuotedWordAsItWas) {
  for (const std::string text : {"", "plain/a.b", "it's $HOME `x` \\ *", "a=b", "two\nlines\n", "\x1b[0m\3771"}) {
    const auto echoed = [&](const char* shell, Quoting quoting) {
      return run_program({shell, "-c", "printf '<%s>' " + shell_word(text, quoting)}, ".").out;
    };
    EXPECT_EQ(echoed("sh", Quoting::posix), "<" + text + ">");
    EXPECT_EQ(echoed("bash", Quoting::printable), "<" + text + ">");
    EXPECT_EQ(printable_line(shell_word(text)), shell_word(text));
  }
}

}  // namespace
}  // namespace coopcheck::text_test
