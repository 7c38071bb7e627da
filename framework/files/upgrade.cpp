#include "framework/files/upgrade.hpp"

#include "framework/files/json.hpp"
#include "framework/files/run_file.hpp"
#include "framework/files/text.hpp"
#include "framework/model/citation.hpp"

namespace coopcheck {
namespace {

// Release 0.1.0 wrote no parameters. The parts of the name stand in, with numbers for keys but for entries and types.
void add_parameters(Result& result) {
  const std::vector<std::string_view> parts = split(result.name, '/');
  for (size_t i = 1; i < parts.size(); ++i) {
    const std::vector<std::string_view> fields = split(parts[i], '_');
    const bool is_type = fields.size() > 2 && fields[2].find('x') != std::string_view::npos &&
                         fields[2].find_first_not_of("0123456789x") == std::string_view::npos;
    result.params.emplace_back(entry_named(parts[i]) ? "entry" : (is_type ? "type" : std::to_string(i)), parts[i]);
  }
}

// Up to release 0.2.0, these stood only in the message.
void add_causes(Verdict& verdict) {
  const std::string text = verdict.message.substr(0, verdict.message.find("\nrule: "));
  const size_t first_line = std::min(text.find('\n'), text.size());
  if (verdict.kind == FailureKind::refused) verdict.driver_words = without_digits(text.substr(first_line));
  if (verdict.kind == FailureKind::crash) verdict.symptom = text.substr(0, first_line);
  const size_t backtrace = text.rfind("\nbacktrace:\n");
  if (backtrace == std::string::npos) return;
  for (const std::string_view line : split(std::string_view(text).substr(backtrace), '\n')) {
    if (line.starts_with("  ")) add_frame(verdict, line.substr(2));
  }
}

}  // namespace

void upgrade(Result& result) {
  Verdict& verdict = result.verdict;
  if (verdict.status == Status::pass && verdict.kind != FailureKind::none) {
    verdict.status = Status::disputed;
    verdict.message = std::exchange(verdict.warning, "");
  }
  add_causes(verdict);
  if (constexpr std::string_view start = "not run: "; verdict.message.starts_with(start))
    verdict.message.erase(0, start.size());
  result.is_flake = result.expected && split(verdict.message, '\n').back().starts_with("known flake: ");
  if (result.params.empty()) add_parameters(result);
  if (const Family* const family = family_named(result.family)) describe_case(result, *family);
}

// Release 0.1.0 wrote one name, or an empty one.
bool upgrade(const JsonValue& json, std::vector<std::string>& files) {
  if (!json.present() || json.is_array()) return false;
  if (!json.text().empty()) files = {json.text()};
  return true;
}

// The bundles stay: nothing tells whether they were edited.
void upgrade(const OutputFolder& folder) {
  if (!folder.written().empty() || !std::filesystem::is_regular_file(folder.path() / "run.json")) return;
  RunRecord record;
  try {
    record = read_run_file(folder.path() / "run.json").record;
  } catch (const UsageError&) {
    return;  // It is the user's.
  }
  for (const std::string& name : report_names(record)) folder.adopt(name);
  for (const char* name : {"losses.jsonl", "STALE.txt"}) folder.adopt(name);
  for (const RunDevice& device : record.devices) folder.adopt("logs/" + device.slug + ".log");
}

void upgrade(RunRecord& record) {
  for (RunDevice& device : record.devices) {
    if (!device.rule_list.extensions.empty()) continue;
    device.rule_list = rule_list_for(device.capabilities);
    // Without parameters, its results cannot say which rules they checked.
    if (version_for(record, device) == "0.1.0") device.rule_list.rules.clear();
  }
}

}  // namespace coopcheck
