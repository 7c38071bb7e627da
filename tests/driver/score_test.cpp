#include "cli/score/scoreboard.hpp"
#include "cli/score/survey.hpp"
#include "tests/support/command.hpp"

namespace coopcheck {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Scoreboard good_board() {
  return {.cases = 20,
          .families = {"g.a", "g.b", "g.idle"},
          .faults = {{"one", 5, {"g.a/1", "g.b/1"}, 0, true}, {"two", 5, {"g.a/1"}, 0, true}},
          .variations = {{"legal", 20}},
          .has_every_fault = true};
}

TEST(Scoreboard, NamesTheFamiliesThatCatchEachFaultAndThoseThatCatchNone) {
  EXPECT_THAT(problems_of(good_board()), IsEmpty());
  EXPECT_THAT(table_of(good_board()), ContainsRegex("fault one +2 cases of g.a g.b\n"));
  EXPECT_THAT(table_of(good_board()), HasSubstr("no fault trips:\n  g.idle\n"));
}

TEST(Scoreboard, AnErrorCatchesNothing) {
  Scoreboard board = good_board();
  board.faults[1] = {.name = "two", .candidates = 5, .errors = 5, .complete = true};
  EXPECT_THAT(problems_of(board), ElementsAre("no case catches two"));
}

TEST(Scoreboard, FaultsMustBeNarrowAndDistinct) {
  Scoreboard board = good_board();
  board.faults[1].failed = board.faults[0].failed;
  EXPECT_THAT(problems_of(board), ElementsAre("one and two fail the same cases"));
  board.faults[1].failed.insert("g.b/2");
  EXPECT_THAT(problems_of(board), ElementsAre("two is too broad: it fails 3 of 20 cases"));
  board.faults[1].complete = false;
  EXPECT_THAT(problems_of(board), ElementsAre("two is too broad: it may fail 5 of 20 cases"));
}

TEST(Scoreboard, VariationsAndTheFaultlessDriverMustPass) {
  Scoreboard board = good_board();
  board.unsound = {"g.b/7"};
  board.variations[0].rejected = {"g.a/3", "g.a/4"};
  EXPECT_THAT(problems_of(board), ElementsAre(HasSubstr("g.b/7"), HasSubstr("does not pass g.a/3 and 1 more")));
}

TEST(Survey, SortsCasesByWhatCanTouchThem) {
  const Survey survey = survey_from({{.name = "g.a/1", .verdict = error_verdict("coopcheck-survey: one,two")},
                                     {.name = "g.a/2", .verdict = error_verdict("coopcheck-survey: two")},
                                     {.name = "g.a/3", .verdict = error_verdict("coopcheck-survey: ")},
                                     {.name = "g.a/4", .verdict = error_verdict("an invalid shader")},
                                     {.name = "g.query/1"},
                                     {.name = "g.absent", .verdict = unsupported_verdict("no such feature")}});
  EXPECT_EQ(survey.cases, 5U);
  EXPECT_THAT(survey.cases_by_fault.at("one"), ElementsAre("g.a/1"));
  EXPECT_THAT(survey.cases_by_fault.at("two"), ElementsAre("g.a/1", "g.a/2"));
  EXPECT_THAT(survey.broken_cases, ElementsAre("g.a/4"));
  EXPECT_THAT(survey.query_cases, ElementsAre("g.query/1"));
}

class ScoreCommand : public Command {};

TEST_F(ScoreCommand, PassesOnlyIfTheCasesCatchTheFault) {
  const Finished caught =
      coopcheck({"score", "--only", "fragment_stage_*", "--only", "entries_reversed", "--filter", "query.*"});
  EXPECT_EQ(caught.code, 0) << caught.out << caught.err;
  EXPECT_THAT(caught.out, ContainsRegex("fragment_stage_advertised +1 cases of query.limits"));
  EXPECT_THAT(caught.out, HasSubstr("1 faults are caught, and 1 variations pass"));

  const Finished missed = coopcheck({"score", "--only", "fragment_stage_*", "--filter", "query.entries"});
  EXPECT_EQ(missed.code, 1);
  EXPECT_THAT(missed.out, HasSubstr("no case catches fragment_stage_advertised"));
}

TEST_F(ScoreCommand, RefusesNamesThatMatchNothing) {
  for (const char* const option : {"--only", "--filter"}) {
    const Finished finished = coopcheck({"score", option, "typo"});
    EXPECT_EQ(finished.code, 2);
    EXPECT_THAT(finished.err, HasSubstr("'typo' matches no"));
  }
}

}  // namespace
}  // namespace coopcheck
