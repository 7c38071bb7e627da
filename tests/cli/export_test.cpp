// From a failure to a C program that stands alone, through the real binary, a real compiler and real drivers.

#include "framework/bundle/bundle_file.hpp"
#include "tests/support/troubled.hpp"

namespace coopcheck::export_test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string multiply = "khr.mul_add/f16_f16_f32_f32_8x8x8/row_row/precision";

class Export : public Command {
 protected:
  void show(const std::string& name, const std::string& profile = "lavapipe") const {
    fs::remove_all(folder / "bundle");
    ASSERT_EQ(coopcheck({"show", name, "--device", "reference:" + profile, "--out", "bundle"}).code, 0) << name;
  }

  void build() const {
    expect_ending(coopcheck({"export", "bundle", "--out", "case.c"}), 0, "");
    expect_ending(run_program({"cc", "-Wall", "-Werror", "-trigraphs", "-idirafter", COOPCHECK_VULKAN_HEADERS, "case.c",
                               "-L" + (libraries / "coopcheck").string(), "-l:libvulkan.so.1"},
                              folder),
                  0, "");
  }

  [[nodiscard]] Finished run_on(const fs::path& manifest, Variables variables = {}) const {
    variables.insert({{"VK_DRIVER_FILES", manifest}, {"LD_LIBRARY_PATH", libraries / "coopcheck"}});
    return run_program({folder / "a.out"}, folder, variables);
  }

  [[nodiscard]] Finished run_on_reference(Variables variables = {}) const {
    variables.emplace("COOPCHECK_PROFILE", "lavapipe");
    return run_on(libraries / "coopcheck_reference_icd.json", variables);
  }

  const fs::path libraries = fs::path(program).parent_path() / "../lib";
};

TEST_F(Export, AMismatchARefusalAndACrashFailOnLavapipeAndPassOnTheReference) {
  for (const auto& [name, words] :
       Variables{{"khr.signedness/s_to_f_u32_to_f32/u32_acc_8x8", "elements of out differ"},
                 {"khr.instructions/copy_memory/f32_acc_8x8", "vkCreateComputePipelines returned -13"},
                 {"khr.stride_type/u16/load/f32_acc_8x8", "signal 6"}}) {
    SCOPED_TRACE(name);
    show(name);
    build();
    expect_ending(run_on(COOPCHECK_BUNDLED_MANIFEST), 1, words);
    expect_ending(run_on_reference(), 0, "RIGHT");
  }
}

TEST_F(Export, ItJudgesIntervalsAndStrayWritesAndNamesWhatADeviceLacks) {
  show(multiply);
  build();
  EXPECT_THAT(read_file(folder / "case.c"), HasSubstr("//   coopMatStore("));
  expect_ending(run_on(COOPCHECK_BUNDLED_MANIFEST), 0, "RIGHT");
  expect_ending(run_on_reference({{"COOPCHECK_MISBEHAVE", "vkCmdDispatch:do_nothing"}}), 1, "64 of 64 elements");
  expect_ending(run_on_reference({{"COOPCHECK_PROFILE", "rdna3"}}), 77, "8x8");

  Bundle bundle = read_bundle(folder / "bundle");
  bundle.dispatch.buffers.back().checks.at(0).addresses.values.back() = nowhere;
  write_bundle({folder / "bundle", "show"}, "", bundle);
  build();
  expect_ending(run_on_reference(), 1, "a stray write");
}

TEST_F(Export, ADriverThatEndsTheProcessIsWrong) {
  show(multiply);
  build();
  for (const char* planted : {"vkCreateInstance:exit", "vkQueueSubmit:exit", "vkCreateComputePipelines:vanish"}) {
    expect_ending(run_on_reference({{"COOPCHECK_MISBEHAVE", planted}}), 1, "the driver ended the process");
  }
}

TEST_F(Export, ADisputedCaseIsNeverCalledWrong) {
  show(multiply);
  Bundle bundle = read_bundle(folder / "bundle");
  bundle.disputed = "one \"reading\"; but another";
  for (const bool strict : {false, true}) {
    bundle.strict = strict;
    write_bundle({folder / "bundle", "show"}, "", bundle);
    build();
    expect_ending(run_on_reference(), 0, "RIGHT");
    for (const char* planted : {"vkCmdDispatch:do_nothing", "vkCreateComputePipelines:fail", "vkQueueSubmit:crash"}) {
      const Finished finished = run_on_reference({{"COOPCHECK_MISBEHAVE", planted}});
      expect_ending(finished, strict ? 1 : 77, "DISPUTED: " + bundle.disputed);
      EXPECT_THAT(finished.out, Not(HasSubstr("WRONG")));
    }
  }
}

TEST_F(Export, ADriversWordsStayText) {
  show(multiply);
  Bundle bundle = read_bundle(folder / "bundle");
  bundle.kind = FailureKind::crash;
  bundle.message = "*/\n#error one\r#error two\n\\\nwhat?\?/";
  bundle.dispatch.buffers.back().checks.at(0).label = "\"%s%n?\?/\\\n";
  write_bundle({folder / "bundle", "show"}, "", bundle);
  build();
  expect_ending(run_on_reference({{"COOPCHECK_MISBEHAVE", "vkCmdDispatch:do_nothing"}}), 1, "\"%s%n?\?/\\\n(0,0)");
}

TEST_F(Export, WhatTheProgramCannotDoIsRefused) {
  show(multiply);
  Bundle bundle = read_bundle(folder / "bundle");
  bundle.pipeline.route = Route::shader_object;
  write_bundle({folder / "bundle", "show"}, "", bundle);
  expect_ending(coopcheck({"export", "bundle", "--out", "case.c"}), 2, "cannot be exported");
  EXPECT_FALSE(fs::exists(folder / "case.c"));
}

using Show = Export;

TEST_F(Show, ItPrintsOneShaderWithNoOtherForm) {
  const Finished shown =
      coopcheck({"show", "khr.mul_add_operands/negated_a/f16_f16_f16_f16_8x8x8", "--device=reference:lavapipe"});
  EXPECT_THAT(shown.out, AllOf(HasSubstr("//   form: negated_a\n"), HasSubstr("// rule: khr.mul_add.operands (SPV_KHR"),
                               HasSubstr("\n  a = - a;\n"), Not(HasSubstr("#if")), Not(HasSubstr("#define"))));
  expect_ending(run_program({COOPCHECK_GLSLANG, "--target-env", "vulkan1.3", file_with(shown.out, "a.comp")}, folder),
                0, "");
  expect_ending(coopcheck({"show", "query.limits/none", "--device=reference"}), 2, "no chosen device has the case");
}

TEST_F(Show, ItsBundleReplaysOnTheReferenceAsItsOwnDeviceAndReplacesNothing) {
  show("khr.construct/f16_a_64x16/row", "adreno840");
  EXPECT_THAT(read_file(folder / "bundle/README.txt"), HasSubstr("khr.construct/f16_a_64x16/row"));
  EXPECT_THAT(read_file(folder / "bundle/shader.comp"),
              HasSubstr("coopmat<float16_t, gl_ScopeSubgroup, 64, 16, gl_MatrixUseA>"));
  expect_ending(coopcheck({"replay", "bundle", "--device", "reference"}), 0, ": pass");
  expect_ending(coopcheck({"replay", "bundle", "--device", "reference"}, {{"COOPCHECK_PROFILE", "xe2"}}), 77, "fit");
  expect_ending(coopcheck({"show", multiply, "--device", "bundled", "--out", "bundle"}), 2, "is not empty");
}

}  // namespace
}  // namespace coopcheck::export_test
