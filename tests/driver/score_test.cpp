#include "cli/score/scoreboard.hpp"
#include "framework/shader/glsl.hpp"
#include "tests/support/command.hpp"

namespace coopcheck::score_test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Scoreboard good_board() {
  return {.cases = 20,
          .families = {"g.a", "g.b", "g.idle"},
          .faults = {{"one", 5, {5, {"g.a/1", "g.b/1"}}, true}, {"two", 5, {5, {"g.a/1"}}, true}},
          .variations = {{"legal", 20}},
          .has_every_fault = true};
}

TEST(Scoreboard, NamesTheFamiliesThatCatchEachFaultAndThoseThatCatchNone) {
  EXPECT_THAT(problems_of(good_board()), IsEmpty());
  EXPECT_THAT(table_of(good_board()), ContainsRegex("fault one +2 cases of g.a g.b\n"));
  EXPECT_THAT(table_of(good_board()), HasSubstr("no fault trips:\n  g.idle\n"));
}

TEST(Scoreboard, NeitherAnErrorNorAnAbandonedDispatchCatchesAnything) {
  Scoreboard board = good_board();
  TrialResult& trial = board.faults[1].trial = {};
  trial.add("g.a/1", error_verdict("an invalid shader"), false);
  trial.add("g.a/2", mismatch("nothing was written"), true);
  EXPECT_THAT(problems_of(board), ElementsAre("no case catches two"));
  EXPECT_THAT(table_of(board), HasSubstr("(1 abandoned) (1 errors)"));
  trial.add("g.a/3", mismatch("one element differs"), false);
  EXPECT_THAT(problems_of(board), IsEmpty());
}

TEST(Scoreboard, FaultsMustBeNarrowAndDistinct) {
  Scoreboard board = good_board();
  board.faults[1].trial.failed = board.faults[0].trial.failed;
  EXPECT_THAT(problems_of(board), ElementsAre("one and two fail the same cases"));
  board.faults[1].trial.failed.insert("g.b/2");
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

TEST_F(ScoreCommand, ListsTheIdiomsThatTheCasesLack) {
  const Spirv module = compile_glsl(R"(#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) buffer Data { float data[]; };
void main() {
  coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> m;
  coopMatLoad(m, data, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  coopMatStore(-m, data, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
})",
                                    {}, 6);
  EXPECT_EQ(coopcheck({"score", "--modules", "."}).code, 2);
  write_file_atomically(folder / "comp.spv", {reinterpret_cast<const char*>(module.data()), 4 * module.size()});

  const Finished lacking = coopcheck({"score", "--modules", ".", "--filter", "khr.construct*"});
  EXPECT_EQ(lacking.code, 0) << lacking.err;
  EXPECT_THAT(lacking.out,
              ContainsRegex("1  OpFNegate takes an accumulator from OpCooperativeMatrixLoadKHR: ./comp.spv"));
  EXPECT_THAT(lacking.out, ContainsRegex("whole modules +1 +0 "));
  EXPECT_THAT(coopcheck({"score", "--modules", ".", "--filter", "khr.arithmetic*"}).out,
              ContainsRegex("flow idioms +2 +2 +100.0%"));

  write_file_atomically(folder / "text.spv", "no module");
  const Finished refused = coopcheck({"score", "--modules", "."});
  EXPECT_EQ(refused.code, 2);
  EXPECT_THAT(refused.err, HasSubstr("text.spv: it is no SPIR-V module"));
}

TEST_F(ScoreCommand, RefusesNamesThatMatchNothing) {
  for (const char* const option : {"--only", "--filter"}) {
    const Finished finished = coopcheck({"score", option, "typo"});
    EXPECT_EQ(finished.code, 2);
    EXPECT_THAT(finished.err, HasSubstr("'typo' matches no"));
  }
}

}  // namespace
}  // namespace coopcheck::score_test
