#include <gmock/gmock.h>

#include "cases/khr/compiler/constructs.hpp"
#include "cases/khr/compiler/form_file.hpp"
#include "cases/support/family.hpp"
#include "framework/model/errors.hpp"
#include "framework/shader/module.hpp"
#include "framework/shader/sources.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::forms_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Pipeline first_pipeline(std::string_view family) {
  return *family_named(family)->cases(device_with({f16_entry})).front().pipeline;
}

TEST(Forms, ASwitchThatTheShaderLacksIsAnError) {
  Pipeline pipeline = first_pipeline("khr.mul_add_operands");
  EXPECT_NO_THROW(translate(pipeline.define("C_SURVIVES")));
  // Neither a part of a word nor a word in a comment counts.
  for (const char* unknown : {"FROM_ARRAYS", "SURVIVES", "Workgroup"}) {
    EXPECT_THAT([&] { translate(Pipeline(pipeline).define(unknown)); },
                ThrowsMessage<SuiteError>(HasSubstr(std::string("has no form ") + unknown)));
  }
}

TEST(Forms, AShaderWithoutItsFormDoesNotCompile) {
  for (const auto& [family, macro] : {std::pair{"khr.mul_add_operands", "MULTIPLY"},
                                      {"khr.control_flow", "CONSTRUCT"},
                                      {"khr.control_flow", "STEP(v)"},
                                      {"khr.company", "COMPANY"},
                                      {"khr.operand_source", "USE"},
                                      {"khr.component_write", "CHANGE_ALL"},
                                      {"khr.shared_neighbors", "SELF"},
                                      {"khr.stride_type", "FROM"},
                                      {"khr.store_padded", "STORE"}}) {
    Pipeline pipeline = first_pipeline(family);
    EXPECT_NO_THROW(translate(pipeline)) << family;
    ASSERT_EQ(pipeline.defines.erase(macro), 1) << family;
    EXPECT_THROW(translate(pipeline), SuiteError) << family;
  }
}

TEST(Forms, EveryChainOfAlternativesEndsInAnElse) {
  for (const auto& [path, text] : all_shader_sources()) {
    for (size_t at = text.find("#elif"); at != std::string_view::npos; at = text.find("#elif", at + 1)) {
      EXPECT_NE(text.find("#else", at), std::string_view::npos) << path;
    }
  }
}

TEST(Forms, AFormFileMustStateItsResults) {
  Random random("forms", 0);
  const auto checks_of = [&](std::string_view text) {
    return FormFile{"khr/form.comp", text}.prepare(f16_entry.a_type())(random).buffers.at(1).checks;
  };
  const std::vector<Check> checks = checks_of("// Results: 0 =3 | 1 =5\n");
  ASSERT_EQ(checks.size(), 8);
  EXPECT_EQ(decode(checks[6].expected.ideal)(0, 0), 3);
  EXPECT_EQ(decode(checks[7].expected.ideal)(0, 0), 5);
  EXPECT_THROW(checks_of("void main() {}\n"), SuiteError);
  EXPECT_THROW(checks_of("// Results: 0 1 | 1\n"), SuiteError);
}

TEST(Forms, TheHostFollowsTheTextOfAConstruct) {
  const Construct& construct = *std::ranges::find(control_flow_constructs(), "return", &Construct::name);
  std::vector<Event> early;
  std::vector<Event> late;
  construct.trace(1, early);
  construct.trace(2, late);
  EXPECT_THAT(early, ElementsAre(Event::step0, Event::show));
  EXPECT_THAT(late, ElementsAre(Event::step0, Event::show, Event::step1, Event::show));
}

}  // namespace
}  // namespace coopcheck::forms_test
