#include <rapidcheck.h>

#include "framework/files/capability_file.hpp"
#include "framework/files/result_file.hpp"
#include "framework/files/run_file.hpp"
#include "framework/files/text.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::formats_test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Formats = InFolder;

std::string profile_with(const std::string& advertised) {
  return R"({"format_version": 1, "advertised": {)" + advertised + "}}";
}

std::string refusal_of_profile(const std::string& text) {
  return refusal_of([&] { capabilities_from_json(text, "profile"); });
}

TEST_F(Formats, CapabilitiesSurviveOneLine) {
  const std::string line = capabilities_to_json(example_capabilities());
  EXPECT_THAT(line, Not(HasSubstr("\n")));
  EXPECT_EQ(capabilities_from_json(line, "line"), example_capabilities());
}

TEST_F(Formats, EachFeatureAndComponentSurvivesAlone) {
  for (const FeatureInfo& info : all_features()) {
    const Capabilities device{.features = {info.feature}};
    EXPECT_EQ(capabilities_from_json(capabilities_to_json(device), "line"), device) << describe(info.feature);
  }
  for (const Component type : all_components) {
    const Capabilities device{.entries = {{1, 2, 3, type, type, type, type}}};
    EXPECT_EQ(capabilities_from_json(capabilities_to_json(device), "line"), device) << name_of(type);
  }
}

TEST_F(Formats, ThePromotedExtensionCountsWhereTheFirstIsMissing) {
  using Names = std::vector<std::string>;
  const Names both{"VK_KHR_robustness2", "VK_KHR_swapchain", "VK_NV_cooperative_vector", "VK_EXT_robustness2"};
  const Names promoted{"VK_KHR_robustness2", "VK_KHR_swapchain"};
  EXPECT_EQ(extension_to_enable(Feature::robust_buffer_access2, both), "VK_EXT_robustness2");
  EXPECT_EQ(extension_to_enable(Feature::robust_buffer_access2, promoted), "VK_KHR_robustness2");
  EXPECT_EQ(extension_to_enable(Feature::shader_int8, both), "");
  EXPECT_EQ(relevant_extensions(both), (Names{"VK_EXT_robustness2", "VK_NV_cooperative_vector"}));
  EXPECT_EQ(relevant_extensions(promoted), Names{"VK_KHR_robustness2"});
}

TEST_F(Formats, AProfileUsesVulkansNamesAndMayLeaveOutOrAddKeys) {
  const Capabilities read = capabilities_from_json("\xef\xbb\xbf" + profile_with(R"(
    "properties": {"deviceName": "X", "deviceType": "VK_PHYSICAL_DEVICE_TYPE_CPU"},
    "from_the_future": [1, {"a": null}],
    "features": {"VkPhysicalDeviceCooperativeMatrix2FeaturesNV": {"cooperativeMatrixReductions": true, "new": 1}},
    "limits": {"subgroupSize": 64},
    "entries": [{"MSize": 16, "NSize": 16, "KSize": 32, "AType": "VK_COMPONENT_TYPE_SINT8_KHR",
      "BType": "VK_COMPONENT_TYPE_UINT8_KHR", "CType": "VK_COMPONENT_TYPE_SINT32_KHR",
      "ResultType": "VK_COMPONENT_TYPE_SINT32_KHR", "saturatingAccumulation": true, "scope": "VK_SCOPE_SUBGROUP_KHR"}],
    "flexible_entries": [{"MGranularity": 16, "NGranularity": 8, "KGranularity": 32,
      "AType": "VK_COMPONENT_TYPE_FLOAT16_KHR", "BType": "VK_COMPONENT_TYPE_FLOAT16_KHR",
      "CType": "VK_COMPONENT_TYPE_FLOAT32_KHR", "ResultType": "VK_COMPONENT_TYPE_FLOAT32_KHR",
      "scope": "VK_SCOPE_WORKGROUP_KHR", "workgroupInvocations": 128}])"),
                                                   "profile");
  FeatureSet features = assumed_features;
  features.add(Feature::nv2_reductions);
  EXPECT_EQ(read, (Capabilities{.identity = {.device_name = "X", .device_type = DeviceType::cpu},
                                .features = features,
                                .limits = {.subgroup_size = 64},
                                .entries = {s8_entry},
                                .flexible_entries = {at_workgroup_scope(f16_entry, 128)}}));
}

TEST_F(Formats, AnErrorNamesThePlaceAndTheCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "not valid JSON"},
           {"{\n\"a\": 1,\n}", "not valid JSON: parse error at line 3"},
           {"[]", "the document must be an object"},
           {"{}", "format_version is missing"},
           {R"({"format_version": 2, "advertised": 7})",
            "format_version is 2, but this coopcheck reads only up to version 1"},
           {R"({"format_version": 1})", "advertised is missing"},
           {profile_with(R"("limits": {"subgroupSize": -1})"), "advertised.limits.subgroupSize must be a whole number"},
           {profile_with(R"("limits": {"subgroupSize": 4294967296})"),
            "advertised.limits.subgroupSize must fit in 32 bits"},
           {profile_with(R"("limits": {"maxComputeWorkGroupSize": [1]})"),
            "advertised.limits.maxComputeWorkGroupSize must have three"},
           {profile_with(R"("entries": {})"), "advertised.entries must be an array"},
           {profile_with(R"("entries": [{"MSize": 1}])"), "advertised.entries[0].NSize is missing"},
           {profile_with(R"("properties2": [{"scope": "x\u001b"}])"),
            R"(advertised.properties2[0].scope has the unknown value "x\x1b")"},
           {std::string(1000000, '['), "the JSON nests deeper than the limit of 32 levels"},
           {std::string(16 * mebibyte + 1, ' '), "the JSON is larger than the limit of 16 MiB"}}) {
    EXPECT_THAT(refusal_of_profile(text), testing::StartsWith("profile: " + message));
  }
}

TEST_F(Formats, BracketsInAStringAreNotNesting) {
  const Result result{.name = "a.b", .verdict = mismatch("\"" + std::string(100, '[') + "\\")};
  EXPECT_EQ(result_from_json(result_to_json(result), "line"), result);
}

TEST_F(Formats, ACapabilityFileSurvivesAndServesAsAProfile) {
  const Tally tally{1, 2, 3, 4, 5, 6, 7, 8};
  const CapabilityFile file{"gpu",
                            example_capabilities(),
                            {{"entries", {{"a", tally}, {"b", {}}}}, {"features", {}}},
                            {{"subnormals", "flushed"}}};
  const std::string text = capability_file_to_json(file);
  EXPECT_THAT(text, HasSubstr(R"("label": "hardware")"));
  EXPECT_EQ(read_capability_file(file_with(text)), file);
  EXPECT_EQ(capabilities_from_json(text, "file"), file.advertised);
}

TEST_F(Formats, AResultIsOneFlatLine) {
  Result result{"gpu", "khr.a/b", failure(FailureKind::device_lost, "one\ntwo"), false, 0.25};
  EXPECT_EQ(result_to_json(result),
            R"({"format_version":1,"device":"gpu","name":"khr.a/b","status":"fail","kind":"device_lost",)"
            R"("message":"one\ntwo","warning":"","expected":false,"seconds":0.25,"family":"khr.a","role":"shader"})");
  result.verdict.warning = "inexact";
  result.verdict.measurements = {{"rounding", "toward zero"}};
  result.verdict.symptom = "signal";
  result.verdict.crash_site = "x.so+0x10";
  result.verdict.driver_words = "bad chain";
  result.verdict.diagnosis = "VUID-1";
  result.params = {{"entry", s8_entry}};
  result.is_flake = true;
  result.role = Role::multiply;
  result.entry = s8_entry;
  result.needs = {Feature::cooperative_matrix, Feature::nv2_reductions};
  result.rules = {"khr.b", "khr.a"};
  result.control = "khr.plain";
  EXPECT_EQ(result_from_json(result_to_json(result), "line"), result);
}

TEST_F(Formats, AnEntryIsReadFromItsNameAndFromNoOtherText) {
  for (const char* name : {"bf16_e4m3_f32_f32_16x8x32", "s8_u8_s32_s32_8x8x8_sat_wg256", "f16_f16_f16_f16_1x2x3_wg"})
    EXPECT_EQ(name_of(entry_named(name).value_or(Entry{})), name);
  for (const char* name : {"", "f16_a_8x8", "f16_f16_f16_f17_8x8x8", "f16_f16_f16_f16_8x8", "f16_f16_f16_f16_8x8x8_0"})
    EXPECT_FALSE(entry_named(name)) << name;
}

TEST_F(Formats, WhatAnOlderReleaseOnlySaidBecomesFields) {
  const auto read = [](const std::string& fields) {
    return result_from_json(R"({"format_version":1,"name":"khr.a/f16_a_8x8/row",)" + fields + "}", "line");
  };
  const Result disputed =
      read(R"("status":"pass","kind":"crash","warning":"died\nbacktrace:\n  x.so+0x1\n  y.so+0x2\ndisputed: a")");
  EXPECT_EQ(disputed.verdict, (Verdict{.status = Status::disputed,
                                       .kind = FailureKind::crash,
                                       .message = "died\nbacktrace:\n  x.so+0x1\n  y.so+0x2\ndisputed: a",
                                       .symptom = "died",
                                       .crash_site = "x.so+0x1"}));
  EXPECT_EQ(disputed.params, (Params{{"type", "f16_a_8x8"}, {"2", "row"}}));
  EXPECT_EQ(
      read(R"("status":"fail","kind":"crash","message":"\nbacktrace:\n  libc.so+0x1\n  y.so+0x2")").verdict.crash_site,
      "libc.so+0x1 y.so+0x2");
  const std::string flake =
      R"("status":"fail","kind":"refused","expected":true,"message":"no\nbad at 12\nrule: r\nknown flake: f:1")";
  EXPECT_EQ(read(flake).verdict.driver_words, "\nbad at ");
  EXPECT_TRUE(read(flake).is_flake);
  // Today's lines mean what their fields say.
  EXPECT_FALSE(read(flake + R"(,"family":"khr.a")").is_flake);
}

TEST_F(Formats, AFailureThatDoesNotSayItIsExpectedIsNot) {
  EXPECT_FALSE(result_from_json(R"({"format_version":1,"name":"a.b","status":"fail"})", "line").expected);
}

TEST_F(Formats, AnyBytesStayText) {
  const Result read = result_from_json(result_to_json({.verdict = mismatch("a\xff\x1b\xc3\xa9")}), "line");
  EXPECT_EQ(read.verdict.message, "a\xef\xbf\xbd\x1b\xc3\xa9");

  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    // Only valid UTF-8 comes back from JSON unchanged.
    const Result shown{.verdict = mismatch(printable_line(bytes))};
    RC_ASSERT(result_from_json(result_to_json(shown), "line").verdict.message == shown.verdict.message);
    RC_ASSERT(std::ranges::none_of(shown.verdict.message, [](char c) { return static_cast<unsigned char>(c) < ' '; }));
    const std::string line = result_to_json({.name = "kept", .verdict = mismatch(bytes)});
    RC_ASSERT(line.find('\n') == std::string::npos);
    RC_ASSERT(result_from_json(line, "line").name == "kept");
  }));
}

TEST_F(Formats, TheLogStartsAfreshAndIsReadableAfterEachLine) {
  const std::filesystem::path path = file_with("an earlier run\n");
  const Result first{"gpu", "a.b"};
  const Result second{"gpu", "a.c", error_verdict("bad shader"), false};
  ResultLog log(path);
  log.append(first);
  EXPECT_THAT(read_result_file(path).results, ElementsAre(first));
  log.append(second);
  EXPECT_THAT(read_result_file(path).results, ElementsAre(first, second));
}

TEST_F(Formats, OnlyTheLastLineMayBeTorn) {
  const std::string line = result_to_json({"gpu", "a.b"});
  for (size_t kept = 0; kept <= line.size(); ++kept) {
    const ResultFile file = read_result_file(file_with(line + "\r\n" + line.substr(0, kept)));
    EXPECT_EQ(file.results.size(), kept == line.size() ? 2 : 1);
    EXPECT_EQ(file.torn, kept > 0 && kept < line.size());
  }
  EXPECT_THAT(refusal_of([&] { read_result_file(file_with(line + "\n\n{\"form\n" + line)); }),
              HasSubstr("input:3: not valid JSON"));
}

RunFile example_run() {
  return {.record = {.version = "9.8.7",
                     .options = {.devices = {"0", "reference"},
                                 .tier = Tier::full,
                                 .filters = {"khr.*"},
                                 .out = "out",
                                 .jobs = 3,
                                 .workers = 2,
                                 .timeout_seconds = 1.5,
                                 .seed = UINT64_MAX,
                                 .strict = true,
                                 .validate = true,
                                 .baselines = {"a.csv"},
                                 .skips = {"a", "b"},
                                 .flakes = {"c"}},
                     .devices = {{"gpu", "0", example_capabilities(), 30, 4}, {"other", "1"}},
                     .complete = false,
                     .wall_seconds = 2.5,
                     .phase_seconds = {{"compile", 1.25}}},
          .totals = {{"gpu", {.passed = 20}}, {"other", {.passed = 3}}}};
}

TEST_F(Formats, ARunSurvives) {
  const std::string text = run_file_to_json(example_run());
  EXPECT_THAT(text, AllOf(HasSubstr(R"("passed": 23)"), HasSubstr(R"("driver": "Acme 1.2.3")")));
  EXPECT_EQ(read_run_file(file_with(text)), example_run());
}

TEST_F(Formats, ARunOfTheFirstReleaseNamesOneListOrNone) {
  const RunOptions options = read_run_file(file_with(R"({"format_version": 1, "version": "0.1.0", "complete": true,
    "seed": 0, "devices": [], "options": {"tier": "quick", "skips": "skips.txt", "flakes": ""}})"))
                                 .record.options;
  EXPECT_THAT(options.skips, ElementsAre("skips.txt"));
  EXPECT_THAT(options.flakes, ElementsAre());
}

TEST_F(Formats, ASlugCannotLeaveItsFolderOrOccurTwice) {
  for (const char* slug : {"../x", "/x", "..\\x", "c:x", "", "a\nb", "gpu"}) {
    RunFile run = example_run();
    run.record.devices[1].slug = slug;
    EXPECT_THAT(refusal_of([&] { read_run_file(file_with(run_file_to_json(run))); }), HasSubstr("devices[1].slug"))
        << slug;
  }
}

}  // namespace
}  // namespace coopcheck::formats_test
