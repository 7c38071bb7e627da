#include "reports/formats/junit.hpp"

#include "tests/support/saved_runs.hpp"

namespace coopcheck::junit_test {
namespace {

using testing::HasSubstr;

// libxml2 reads what pugixml wrote.
class Junit : public SavedRuns {
 protected:
  [[nodiscard]] Finished validate(const std::string& file) const {
    const std::string schema = COOPCHECK_TEST_FOLDER "/junit.xsd";
    return run_program({COOPCHECK_XMLLINT, "--noout", "--schema", schema, file}, folder);
  }
  [[nodiscard]] std::string evaluate(const std::string& xpath) const {
    return run_program({COOPCHECK_XMLLINT, "--xpath", xpath, "all/junit.xml"}, folder).out;
  }
};

TEST_F(Junit, AnIndependentReaderAcceptsEveryKindOfResult) {
  const std::vector<Result> results{passing("khr.a/pass"),
                                    failing("khr.a/fail", hostile_text),
                                    failing("run.unattributed", "first crash"),
                                    failing("run.unattributed", "second crash"),
                                    {.name = "khr.a/known", .verdict = mismatch("")},
                                    {.name = "khr.a/warned", .verdict = {.warning = "[[[ATTACHMENT|private]]"}},
                                    {.name = "khr.a/skipped", .verdict = {.status = Status::skipped}},
                                    {.name = "khr.b", .verdict = unsupported_verdict(hostile_text)},
                                    {.name = "khr.c/error", .verdict = error_verdict("bad shader"), .expected = false}};
  RunReport hostile = run_of(results);
  hostile.record.devices[0].capabilities.identity.device_name = hostile.record.devices[0].selector = hostile_text;
  save("a", hostile);
  save("b", run_of(results, "other"));
  EXPECT_EQ(coopcheck({"report", "a", "b", "--out", "all"}).code, 2);
  for (const char* file : {"a/junit.xml", "all/junit.xml"})
    EXPECT_EQ(validate(file).err, file + std::string(" validates\n"));
  EXPECT_EQ(evaluate("concat(count(//testcase), ' ', count(//failure), ' ', count(//error), ' ', count(//skipped))"),
            "18 6 2 6\n");
  EXPECT_EQ(evaluate("count(//system-out[contains(., '[[ATTACHMENT')])"), "0\n");

  std::string twice = read_file(folder / "all/junit.xml");
  twice.replace(twice.find("khr.a/fail\""), 10, "khr.a/pass");
  EXPECT_THAT(validate(file_with(twice)).err, HasSubstr("Duplicate key"));
}

TEST_F(Junit, AFileStaysUnderGitLabsLimitWhenEverythingFails) {
  RunReport run = run_of({});
  const std::string message(8000, 'x');
  for (size_t i = 0; i * message.size() < max_junit_bytes; ++i) {
    run.results.push_back({"gpu", "khr.a/n" + std::to_string(i), mismatch(message), false});
  }
  write_reports(run, {folder / "all", "run"});
  EXPECT_LT(std::filesystem::file_size(folder / "all/junit.xml"), 30'000'000);
  EXPECT_EQ(validate("all/junit.xml").code, 0);
  EXPECT_THAT(evaluate("string(//testcase[last()]/failure)"), HasSubstr("2750 cases ended like this"));
  EXPECT_LT(std::filesystem::file_size(folder / "all/index.html"), 100'000);
}

}  // namespace
}  // namespace coopcheck::junit_test
