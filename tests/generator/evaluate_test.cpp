#include "cases/generated/evaluate.hpp"

#include <gmock/gmock.h>

#include "cases/generated/memory.hpp"
#include "framework/model/number_format.hpp"
#include "tests/support/varied_device.hpp"

namespace coopcheck::generator {
namespace {

using testing::HasSubstr;

constexpr uint32_t a = 0;
constexpr uint32_t b = 1;
constexpr uint32_t sum = 2;
constexpr uint32_t whole = 3;

// Variable i is of type i, and starts as ones.
Program two_subgroups(Block body) {
  Program program{.subgroups = 2, .entries = {half_entry}, .functions = {{.body = std::move(body)}}};
  for (const MatrixType& type : {half_entry.a_type(), half_entry.b_type(), half_entry.c_type(),
                                 MatrixType{Component::s32, Use::accumulator, 16, 16}}) {
    program.variables.push_back({.type = static_cast<uint32_t>(program.types.size()), .initial = 1});
    program.types.push_back({type});
  }
  return program;
}

Expression read(uint32_t variable) { return {.op = Operator::read, .type = variable, .place = {variable}}; }
Statement assign(uint32_t variable, const Expression& value) { return {.target = {variable}, .operands = {value}}; }
Statement repeat(Scalar count, const Block& body) {
  return {.action = Action::loop, .scalar = count, .blocks = {body}};
}

const Statement accumulate =
    assign(sum, {.op = Operator::mul_add, .type = sum, .operands = {read(a), read(b), read(sum)}});
const Statement store{.action = Action::store,
                      .operands = {read(sum)},
                      .access = {.offset = {.base = first_output_offset, .per_subgroup = 512}, .stride = {32}}};
const Statement pass_on{.action = Action::exchange,
                        .option = Option::from_next,
                        .target = {sum},
                        .operands = {read(sum)},
                        .access = {.stride = {32}}};
const Scalar subgroup_id{.per_subgroup = 1};

// The first element of each store.
std::vector<double> stored_by(const Block& body) {
  const Bytes input;
  std::vector<double> values;
  for (const Stored& each : evaluate(two_subgroups(body), &input).stores) {
    values.push_back(decode(expectation(each.value).ideal)(0, 0));
  }
  return values;
}

std::string objection(const Program& program) {
  try {
    evaluate(program);
  } catch (const Invalid& problem) {
    return problem.what();
  }
  return "";
}
std::string objection(const Block& body) { return objection(two_subgroups(body)); }

TEST(Evaluate, SubgroupsTakeTheirOwnPaths) {
  EXPECT_EQ(stored_by({repeat({.base = 2, .per_subgroup = 1}, {accumulate}), store}), (std::vector{33.0, 49.0}));
  EXPECT_EQ(stored_by({repeat({3}, {{.action = Action::leave, .scalar = subgroup_id}, accumulate}), store}),
            (std::vector{1.0, 49.0}));
  EXPECT_EQ(stored_by({repeat(subgroup_id, {accumulate}), pass_on, store}), (std::vector{17.0, 1.0}));
}

TEST(Evaluate, RefusesABarrierThatSomeSubgroupMisses) {
  EXPECT_THAT(objection({repeat(subgroup_id, {pass_on})}), HasSubstr("barrier"));
  EXPECT_THAT(objection({{.action = Action::finish, .scalar = subgroup_id}, pass_on}), HasSubstr("barrier"));
}

TEST(Evaluate, RefusesBadAccesses) {
  EXPECT_THAT(objection({store, store}), HasSubstr("race"));
  Statement changed = store;
  changed.access.offset.base += 8;
  EXPECT_THAT(objection({changed}), HasSubstr("misaligned"));
  changed = store;
  changed.access.stride = {16};
  EXPECT_THAT(objection({changed}), HasSubstr("overlap"));
  EXPECT_THAT(objection({{.action = Action::load, .target = {a}, .access = {.stride = {1024}}}}), HasSubstr("leaves"));
  changed = pass_on;
  changed.access.stride = {1024};
  EXPECT_THAT(objection({changed}), HasSubstr("shared memory"));
}

TEST(Evaluate, RefusesBadVariables) {
  Program program = two_subgroups({store});
  program.variables[sum].initial.reset();
  EXPECT_THAT(objection(program), HasSubstr("before it is written"));
  program = two_subgroups({{.target = {sum, {2}}, .operands = {read(sum)}}});
  program.variables[sum] = {.type = sum, .container = Container::array, .length = 2, .initial = 1};
  EXPECT_THAT(objection(program), HasSubstr("out of range"));
}

// With one slot of accumulators for each subgroup.
Program with_tile(const Block& body) {
  Program program = two_subgroups(body);
  program.tiles = {{.type = sum, .unit = 4, .packed = true, .slots = 2}};
  return program;
}

const Statement put{.action = Action::put, .operands = {read(sum)}, .scalar = subgroup_id};
const Statement take{.action = Action::take, .target = {sum}, .scalar = subgroup_id};
const Statement own_barrier{.action = Action::barrier};
const Statement full_barrier{.action = Action::barrier, .option = Option::workgroup};

TEST(Evaluate, RefusesARaceInATile) {
  const Statement take_first{.action = Action::take, .target = {sum}};
  EXPECT_EQ(objection(with_tile({put, own_barrier, take, own_barrier, put})), "");
  EXPECT_EQ(objection(with_tile({put, full_barrier, take_first, full_barrier, put})), "");
  EXPECT_THAT(objection(with_tile({put, take})), HasSubstr("race"));
  EXPECT_THAT(objection(with_tile({put, put})), HasSubstr("race"));
  EXPECT_THAT(objection(with_tile({put, own_barrier, take, put})), HasSubstr("race"));
  EXPECT_THAT(objection(with_tile({put, own_barrier, take_first})), HasSubstr("race"));
  EXPECT_THAT(objection(with_tile({put, full_barrier, take_first, own_barrier, put})), HasSubstr("race"));
  EXPECT_THAT(objection(with_tile({take})), HasSubstr("before it is written"));
}

TEST(Evaluate, AGuardedCopyFillsWithZerosAndNeedsEverySubgroup) {
  const uint32_t start = input_offset(with_tile({}), sum);
  const Statement stage{.action = Action::stage,
                        .scalar = subgroup_id,
                        .access = {.offset = {start}, .stride = {32}},
                        .guard = Guard{.lines = {3}, .bytes = {8}}};
  const Bytes input(2 * size_t{start}, Bytes::value_type{0x40});
  const Outcome outcome = evaluate(with_tile({stage, own_barrier, take, store}), &input);
  EXPECT_EQ(expectation(outcome.stores.at(0).value).ideal.bits, tabulate(16, 16, [](uint32_t row, uint32_t column) {
              return uint64_t{row < 3 && column < 4 ? 0x4040U : 0};
            }));
  EXPECT_THAT(objection(with_tile({repeat(subgroup_id, {stage})})), HasSubstr("not all subgroups"));
}

TEST(Evaluate, RefusesValuesThatCannotBeJudged) {
  EXPECT_THAT(objection({repeat({16}, {accumulate})}), testing::AnyOf(HasSubstr("limit"), HasSubstr("half a unit")));
  const Statement truncate = assign(whole, {.op = Operator::convert, .type = whole, .operands = {read(sum)}});
  EXPECT_EQ(objection({truncate}), "");
  EXPECT_THAT(objection({accumulate, truncate}), HasSubstr("inexact"));
  EXPECT_THAT(objection({assign(whole, {.op = Operator::divide, .type = whole, .operands = {read(whole)}})}),
              HasSubstr("division"));
}

}  // namespace
}  // namespace coopcheck::generator
