#include "framework/files/run_file.hpp"

#include <nlohmann/json.hpp>
#include <set>
#include "framework/files/fields.hpp"
#include "framework/files/upgrade.hpp"
#include "framework/model/options.hpp"

namespace coopcheck {
namespace {

// The seed stands at the top of the file, and --adb takes two keys.
void for_each_option(RunOptions& options, const auto& field) {
  const auto take = [&]<class Value>(const char* key, Value* value) {
    if constexpr (std::is_same_v<Value, std::optional<std::string>>) {
      bool is_given = value->has_value();
      std::string serial = value->value_or("");
      field(key, is_given);
      field("adb_serial", serial);
      *value = is_given ? std::optional(serial) : std::nullopt;
    } else {
      field(key, *value);
    }
  };
  for (const Option& option : all_options()) {
    if (option.flag != "--seed") std::visit([&](auto* value) { take(option.key, value); }, option.value_in(options));
  }
}

Json json_of(RunOptions options) {
  Json json;
  for_each_option(options, FieldWriter{&json});
  return json;
}

RunOptions options_from(const JsonValue& json, uint64_t seed) {
  RunOptions options{.tier = json.required("tier").named(tier_named), .seed = seed};
  for_each_option(options, [&](const char* key, auto& value) {
    if (!upgrade(json[key], value)) FieldReader{&json}(key, value);
  });
  return options;
}

Json json_of(const RunDevice& device, const Tally& totals) {
  const Identity& identity = device.capabilities.identity;
  Json json;
  json["slug"] = device.slug;
  json["selector"] = device.selector;
  json["name"] = identity.device_name;
  json["driver"] = driver_of(identity);
  json["label"] = identity.nature();
  json["planned_cases"] = device.planned_cases;
  json["planned_pipelines"] = device.planned_pipelines;
  json["plan_hash"] = device.plan_hash;
  json["lists_hash"] = device.lists_hash;
  if (device.own_options) json["options"] = json_of(*device.own_options);
  if (!device.own_version.empty()) json["version"] = device.own_version;
  json["totals"] = json_of(totals);
  json["advertised"] = json_of(device.capabilities);
  json["judged_by"] = json_of(device.rule_list);
  return json;
}

RunDevice device_from(const JsonValue& json, uint64_t seed) {
  const bool has_options = !json["options"].members().empty();
  return {.slug = json.required("slug").slug(),
          .selector = json["selector"].text(),
          .capabilities = capabilities_from(json["advertised"]),
          .planned_cases = json["planned_cases"].uint64(),
          .planned_pipelines = json["planned_pipelines"].uint64(),
          .plan_hash = json["plan_hash"].text(),
          .lists_hash = json["lists_hash"].text(),
          .own_options = has_options ? std::optional(options_from(json["options"], seed)) : std::nullopt,
          .own_version = json["version"].text(),
          .rule_list = rule_list_from(json["judged_by"])};
}

double cpu_seconds(const RunRecord& record, const std::set<std::string>& left_out = {}) {
  double total = 0;
  for (const auto& [phase, seconds] : record.phase_seconds) total += left_out.contains(phase) ? 0 : seconds;
  return total;
}

double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace

double own_work_share(const RunRecord& record) {
  return share(cpu_seconds(record, {"driver", "glslang", "spirv_tools"}), cpu_seconds(record));
}

double busy_share(const RunRecord& record) {
  return share(cpu_seconds(record), record.wall_seconds * record.options.jobs);
}

std::vector<std::string> report_names(const RunRecord& record) {
  std::vector<std::string> names{"run.json", "results.jsonl", "junit.xml", "index.html", "matrix.md"};
  for (const RunDevice& device : record.devices) {
    names.insert(names.end(), {"capabilities/" + device.slug + ".json", "baselines/" + device.slug + ".csv"});
  }
  return names;
}

std::string run_file_to_json(const RunFile& file) {
  const RunRecord& record = file.record;
  Tally totals;
  for (const auto& [slug, tally] : file.totals) totals.add(tally);

  Json json = new_document();
  json["version"] = record.version;
  json["date"] = record.date;
  json["complete"] = record.complete;
  json["seed"] = record.options.seed;
  json["options"] = json_of(record.options);
  json["totals"] = json_of(totals);
  json["wall_seconds"] = record.wall_seconds;
  json["phase_seconds"] = record.phase_seconds;
  json["own_work_share"] = own_work_share(record);
  json["busy_share"] = busy_share(record);
  json["peak_worker_bytes"] = record.peak_worker_bytes;
  json["notes"] = record.notes;
  json["devices"] = Json::array();
  for (const RunDevice& device : record.devices) {
    const auto tally = file.totals.find(device.slug);
    json["devices"].push_back(json_of(device, tally == file.totals.end() ? Tally{} : tally->second));
  }
  return to_file(json);
}

RunFile read_run_file(const std::filesystem::path& path) {
  const std::string origin = path.string();
  const JsonValue json = JsonValue::parse_document(read_file(path, max_json_bytes), origin);
  RunFile file{.record = {.version = json.required("version").text(),
                          .options = options_from(json.required("options"), json.required("seed").uint64()),
                          .complete = json.required("complete").boolean(),
                          .wall_seconds = json["wall_seconds"].number(),
                          .notes = json["notes"].texts(),
                          .peak_worker_bytes = json["peak_worker_bytes"].uint64(),
                          .date = json["date"].text()}};
  for (const auto& [phase, seconds] : json["phase_seconds"].members())
    file.record.phase_seconds[phase] = seconds.number();
  for (const JsonValue& device : json.required("devices").elements()) {
    const std::string& slug = file.record.devices.emplace_back(device_from(device, file.record.options.seed)).slug;
    if (!file.totals.emplace(slug, tally_from(device["totals"])).second) device["slug"].refuse("occurs twice");
  }
  return file;
}

}  // namespace coopcheck
