// The ways in which a fault can be planted. That the suite catches each fault is the score's business.
#include "shader_run.hpp"

namespace coopcheck::driver {
namespace {

ShaderRun with_fault(ShaderRun run, const std::string& fault) {
  run.fault = fault;
  return run;
}

TEST(Fault, ChangesOnlyTheInstructionsThatItStrikes) {
  const ShaderRun run{"U m; coopMatLoad(m, words, 0, 16, ROWS); coopMatStore(m, words, 256, 16, ROWS);"};
  EXPECT_EQ(with_fault(run, "atomic_clobbers_matrix").result(), run.result());
  const ShaderRun struck{run.body + "atomicAdd(words[600], 1);"};
  EXPECT_EQ(struck.result()[511], 255);
  EXPECT_EQ(with_fault(struck, "atomic_clobbers_matrix").result()[511], 0);
}

TEST(Fault, ChangesAResult) {
  const ShaderRun run{"C m = C(1); m = m / C(3); coopMatStore(m, floats, 0, 16, ROWS);"};
  EXPECT_EQ(run.result()[0], 0x3eaaaaab);
  EXPECT_EQ(with_fault(run, "quotient_imprecise").result()[0], 0x3eaaaaa0);
}

TEST(Fault, ChangesTheSubgroupSize) {
  const ShaderRun run{.body = "U m = U(1); words[0] = gl_SubgroupSize;", .width = 32, .options = {32}};
  EXPECT_EQ(run.result()[0], 32);
  EXPECT_EQ(with_fault(run, "subgroup_size_changed").result()[0], 16);
}

TEST(Fault, IsNotBlamedOnTheShader) {
  // The fault moves the load past the end of its array.
  const ShaderRun run{
      "line[lane] = 7; barrier();"
      "C m; coopMatLoad(m, line, 0, 0, gl_CooperativeMatrixLayoutColumnMajor); coopMatStore(m, words, 0, 16, ROWS);",
      "shared uint line[16];"};
  EXPECT_EQ(run.result()[0], 7);
  EXPECT_EQ(with_fault(run, "zero_stride_means_packed").result()[0], 0);
}

TEST(Fault, RefusesAPipelineOrLosesTheDevice) {
  const ShaderRun twice{"A a = A(1); C c = coopMatMulAdd(a, B(1), C(0)); c = coopMatMulAdd(a, B(2), c);"};
  EXPECT_THROW(static_cast<void>(with_fault(twice, "reused_operand_refused").result()), Refusal);
  const ShaderRun often{"C c = C(0); for (uint i = 0; i < 4096; ++i) c = coopMatMulAdd(A(0), B(0), c);"};
  EXPECT_THROW(static_cast<void>(with_fault(often, "long_run_loses_device").result()), DeviceLost);
}

}  // namespace
}  // namespace coopcheck::driver
