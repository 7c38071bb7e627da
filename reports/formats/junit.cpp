#include "reports/formats/junit.hpp"
#include "reports/commands.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "framework/files/capability_file.hpp"
#include "framework/files/text.hpp"

namespace coopcheck {
namespace {

constexpr size_t max_text_bytes = 8192;
constexpr size_t max_headline_bytes = 200;
constexpr std::string_view shortest_case = R"(<testcase classname=".khr" name="" time="0.000" />)";

// How many results of one family and one outcome get a test case of their own.
struct Detail {
  size_t expected;
  size_t unexpected;
};
constexpr auto detail_levels =
    std::to_array<Detail>({{SIZE_MAX, SIZE_MAX}, {1000, SIZE_MAX}, {0, 1000}, {0, 30}, {0, 1}});

// The child element that says how a test case ended; a pass has none.
std::string_view element_of(const Result& result) {
  if (result.verdict.status == Status::error) return "error";
  if (!result.expected) return "failure";
  return has_succeeded(result) ? "" : "skipped";
}

void set_seconds(pugi::xml_node node, double seconds) {
  node.append_attribute("time") = fmt::format("{:.3f}", seconds);
}

// GitLab shows only the text, and Jenkins the attribute too.
void add_ending(pugi::xml_node test, const Result& result, const std::string& rerun, const std::filesystem::path& out) {
  const Verdict& verdict = result.verdict;
  const std::string_view element = element_of(result);
  if (!element.empty()) {
    pugi::xml_node ending = test.append_child(element);
    const std::string_view message = verdict.message.empty() ? outcome_of(result) : trimmed(verdict.message);
    std::string headline = clipped(message.substr(0, message.find('\n')), max_headline_bytes);
    if (verdict.status == Status::disputed) headline.insert(0, "disputed: ");
    std::string text = clipped(message, max_text_bytes);
    if (const KnownFault& fault = result.known_fault; !fault.title.empty()) {
      headline = (fault.is_same_version ? "" : "looks like ") + clipped(fault.title, max_headline_bytes);
      text += fmt::format("\n{}: {}", sighting_of(fault), printable_line(fault.title));
      if (has_write_up(result)) text += "\nwrite-up: " + printable_line((out / fault.write_up).string());
    }
    ending.append_attribute("message") = is_known_failure(result) ? "known failure: " + headline : headline;
    if (element != "skipped") ending.append_attribute("type") = outcome_of(result);
    ending.text() = text + (rerun.empty() ? "" : "\nrerun: " + rerun);
  }
  std::string output = element.empty() ? verdict.message : "";
  if (verdict.status == Status::compiled) output = "compiled, and not dispatched";
  if (!verdict.warning.empty()) output += (output.empty() ? "warning: " : "\nwarning: ") + verdict.warning;
  output = clipped(output, max_text_bytes);
  // Both servers would take a driver's words in this form for a file to publish.
  for (size_t at = 0; (at = output.find("[[", at)) != std::string::npos;) output.insert(++at, " ");
  if (has_bundle(result)) {
    output += fmt::format("{}[[ATTACHMENT|{}]]", output.empty() ? "" : "\n",
                          printable_line((out / verdict.bundle / bundle_cover).lexically_normal().string(), "]"));
  }
  if (!output.empty()) test.append_child("system-out").text() = output;
}

// GitLab keeps only the first of two cases with the same names, so the device is part of the class.
void add_case(pugi::xml_node suite, const Result& result, const std::string& rerun = "",
              const std::filesystem::path& out = {}) {
  pugi::xml_node test = suite.append_child("testcase");
  const std::string_view slug = suite.attribute("name").value();
  test.append_attribute("classname") = fmt::format("{}.{}", slug, printable_line(group_of(result.name)));
  test.append_attribute("name") = printable_line(result.name);
  set_seconds(test, result.seconds);
  add_ending(test, result, rerun, out);
}

Result stand_in_for(std::span<const Result* const> results) {
  const Result& first = *results.front();
  const bool known = is_known_failure(first);
  Result folded{.name = fmt::format("{} (more cases: {}{})", first.family, known ? "known " : "", outcome_of(first)),
                .verdict = {.status = first.verdict.status,
                            .kind = first.verdict.kind,
                            .message = fmt::format("{} cases ended like this; results.jsonl has each", results.size())},
                .expected = first.expected};
  for (const Result* result : results) folded.seconds += result->seconds;
  return folded;
}

void add_family(pugi::xml_node suite, const RunOptions& options, const RunDevice* device,
                std::span<const Result* const> results, Detail detail) {
  struct Alike {
    size_t listed = 0;
    ResultList folded;
  };
  std::map<std::pair<bool, std::string_view>, Alike> outcomes;
  std::map<std::string_view, size_t> uses;
  for (const Result* result : results) {
    const bool unexpected = is_unexpected(*result);
    Alike& alike = outcomes[{unexpected, outcome_of(*result)}];
    if (alike.listed == (unexpected ? detail.unexpected : detail.expected)) {
      alike.folded.push_back(result);
      continue;
    }
    ++alike.listed;
    const bool worth_rerunning = unexpected || is_known_failure(*result);
    add_case(suite, *result, worth_rerunning ? rerun_command(options, device, *result) : "", options.out);
    // The runner's own results may share a name, and GitLab would show only the first.
    if (const size_t use = names_a_case(*result) ? 1 : ++uses[result->name]; use > 1) {
      suite.last_child().attribute("name") = fmt::format("{} ({})", printable_line(result->name), use);
    }
  }
  for (const auto& [outcome, alike] : outcomes) {
    if (!alike.folded.empty()) add_case(suite, stand_in_for(alike.folded));
  }
}

pugi::xml_node add_suite(pugi::xml_node root, std::string_view slug) {
  pugi::xml_node suite = root.append_child("testsuite");
  suite.append_attribute("name") = printable_line(slug.empty() ? "coopcheck" : slug);
  return suite;
}

void add_properties(pugi::xml_node suite, const RunRecord& record, const Identity& identity) {
  pugi::xml_node properties = suite.append_child("properties");
  const auto add = [&](const char* name, std::string_view value) {
    pugi::xml_node property = properties.append_child("property");
    property.append_attribute("name") = name;
    property.append_attribute("value") = printable_line(value);
  };
  add("device", identity.device_name);
  add("driver", driver_of(identity));
  add("label", identity.nature());
  add("coopcheck", record.version);
  add("seed", std::to_string(record.options.seed));
}

// Gives the root or a suite the counts of the test cases that `path` leads to.
void add_counts(pugi::xml_node node, const std::string& path) {
  const auto count = [&](const char* child) { return node.select_nodes((path + child).c_str()).size(); };
  node.append_attribute("tests") = count("");
  node.append_attribute("failures") = count("/failure");
  node.append_attribute("errors") = count("/error");
  double seconds = 0;
  for (const auto& test : node.select_nodes(path.c_str())) seconds += test.node().attribute("time").as_double();
  set_seconds(node, seconds);
  // Jenkins's schema has no such attribute on the root.
  if (node.parent() != node.root()) node.append_attribute("skipped") = count("/skipped");
}

std::string junit_in_detail(const RunRecord& record, std::span<const DeviceResults> devices, Detail detail) {
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  pugi::xml_node root = document.append_child("testsuites");
  root.append_attribute("name") = "coopcheck";

  bool has_results = false;
  for (const DeviceResults& part : devices) {
    const pugi::xml_node suite = add_suite(root, part.slug);
    if (part.device != nullptr) add_properties(suite, record, part.device->capabilities.identity);
    for (const auto family : by_family(part.results)) add_family(suite, record.options, part.device, family, detail);
    has_results = has_results || !part.results.empty();
  }
  if (!record.complete || (!has_results && record.options.shard.count == 1)) {
    const char* cause = record.complete ? "the run has no results" : "the run stopped before every case had a result";
    add_case(add_suite(root, ""),
             {.name = "run.incomplete", .verdict = failure(FailureKind::none, cause), .expected = false});
  }
  for (const pugi::xml_node suite : root.children()) add_counts(suite, "testcase");
  add_counts(root, "testsuite/testcase");

  std::ostringstream text;
  document.save(text, "");
  return std::move(text).str();
}

}  // namespace

std::string junit_of(const RunRecord& record, std::span<const DeviceResults> devices, size_t max_bytes) {
  // Spare the attempt that cannot fit.
  size_t least_bytes = 0;
  for (const DeviceResults& part : devices) {
    for (const Result* result : part.results)
      least_bytes += shortest_case.size() + part.slug.size() + result->name.size();
  }
  std::string text;
  for (const Detail detail : std::span(detail_levels).subspan(least_bytes > max_bytes ? 1 : 0)) {
    text = junit_in_detail(record, devices, detail);
    if (text.size() <= max_bytes) break;
  }
  return text;
}

}  // namespace coopcheck
