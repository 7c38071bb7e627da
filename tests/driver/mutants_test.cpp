#include "cases/support/family.hpp"
#include "cli/score/mutant_hunt.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"

namespace coopcheck::mutants_test {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> valid_on(const Capabilities& device) {
  std::vector<std::string> lines;
  for (const Mutant& mutant : valid_mutants(device, 2))
    lines.push_back(std::string(name_of(mutant.operation)).append(" ").append(conditions_in_words(mutant)));
  return lines;
}

TEST(ValidMutants, FollowFromWhatTheDeviceAdvertises) {
  using enum Component;
  Capabilities device{.entries = {{16, 8, 16, bf16, bf16, f32, f32}, {16, 16, 16, f16, f16, f16, f16}}};
  const std::vector<std::string> valid = valid_on(device);
  for (const char* each : {"load type=bf16 storage=shared", "f_add type=f32 operand=multiplied",
                           "f_convert type=bf16 use=a", "construct number=uniform flow=switch"}) {
    EXPECT_THAT(valid, Contains(each));
  }
  for (const char* each : {"f_add type=bf16", "f_add use=a operand=multiplied", "f_convert type=bf16 use=b", "i_add ",
                           "load storage=address", "load scope=workgroup", "reduce "}) {
    EXPECT_THAT(valid, Not(Contains(each)));
  }
  device.features.add({Feature::buffer_device_address, Feature::nv2_reductions});
  EXPECT_THAT(valid_on(device), testing::IsSupersetOf({"load storage=address", "reduce type=f32"}));
}

// One case that copies a matrix by way of a bitcast, and checks the copy only if `judges`.
MutantScore hunt_with_copy(bool judges, uint64_t flipped_bits = 0) {
  using enum Component;
  static const Family family{"test.copy", {}, [](const Capabilities&, Cases&) {}};
  const std::filesystem::path agent = std::filesystem::path(COOPCHECK_PROGRAM).replace_filename("coopcheck-agent");
  const RunOptions options{.devices = {"reference:lavapipe"}, .agent = {.launch = "'" + agent.string() + "'"}};
  Suite suite{reference_target(options)};
  const Capabilities& device = suite.target.capabilities;
  const Entry entry{8, 8, 8, s8, u8, s32, u32};
  Pipeline pipeline =
      matrix_pipeline(device, "khr/convert.comp", entry.c_type()).define("OPCODE", conversion_opcode(s32, u32));
  define_matrix(pipeline, "R", entry.result_type());
  const auto prepare = [=](Random& random) {
    const Matrix values = distinct_values(entry.c_type(), random);
    Matrix copy{u32, values.bits};
    copy.bits(0, 0) ^= flipped_bits;
    Buffer out = plain_output("out", entry.result_type(), {exactly(copy)});
    if (!judges) out = {.name = "out", .bytes = out.bytes, .exempt = Exempt::range};
    return Dispatch{.buffers = buffers(plain_input("in", entry.c_type(), {values}), out)};
  };
  suite.cases = {
      {.name = "test.copy", .family = &family, .pipeline = std::make_shared<Pipeline>(pipeline), .prepare = prepare}};
  return hunt_mutants(suite, 0, options);
}

TEST(MutantHunt, CreditsOnlyACaseThatFailsWithTheMutantAndPassesWithout) {
  const MutantScore judged = hunt_with_copy(true);
  EXPECT_EQ(judged.survivors.size(), judged.valid.size() - 3) << "the load, the bitcast and the store";
  const MutantScore unjudged = hunt_with_copy(false);
  EXPECT_EQ(unjudged.survivors, unjudged.valid);
  EXPECT_THAT(unjudged.unsound, testing::IsEmpty());
  const MutantScore always_failing = hunt_with_copy(true, 1);
  EXPECT_EQ(always_failing.survivors, always_failing.valid);
  EXPECT_THAT(always_failing.unsound, testing::ElementsAre("test.copy"));
}

class MutantsCommand : public Command {
 protected:
  Finished score(const char* conditions, const char* filter) {
    return coopcheck(
        {"score", "--mutants", "--device", "reference:lavapipe", "--conditions", conditions, "--filter", filter});
  }
};

TEST_F(MutantsCommand, FailsWithoutTheFamilyThatCatchesSome) {
  const Finished whole = score("2", "*");
  EXPECT_EQ(whole.code, 0) << whole.out << whole.err;
  const Finished part = score("2", "!nv2.conditions");
  EXPECT_EQ(part.code, 1);
  EXPECT_THAT(part.out, ContainsRegex("[0-9]+  per_element "));
  EXPECT_THAT(part.out, Not(HasSubstr("f_add")));
}

TEST_F(MutantsCommand, CreditsOnlyTheInstructionsThatAFamilyHas) {
  const Finished finished = score("0", "khr.mul_add");
  EXPECT_EQ(finished.code, 1);
  EXPECT_THAT(finished.out, ContainsRegex("0 +28 +3 +10.7%"));
}

TEST_F(MutantsCommand, RefusesARealDevice) {
  const Finished finished = coopcheck({"score", "--mutants", "--device", "bundled"});
  EXPECT_EQ(finished.code, 2);
  EXPECT_THAT(finished.err, HasSubstr("must be reference"));
}

}  // namespace
}  // namespace coopcheck::mutants_test
