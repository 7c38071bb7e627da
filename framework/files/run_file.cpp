#include "framework/files/run_file.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "framework/files/json.hpp"

namespace coopcheck {
namespace {

std::optional<Tier> tier_named(std::string_view name) {
  for (const Tier tier : {Tier::quick, Tier::full}) {
    if (name_of(tier) == name) return tier;
  }
  return std::nullopt;
}

// All but the seed, which stands at the top of the file.
Json json_of(const RunOptions& options) {
  Json json;
  json["devices"] = options.devices;
  json["tier"] = name_of(options.tier);
  json["filters"] = options.filters;
  json["caselist"] = options.caselist;
  json["out"] = options.out;
  json["jobs"] = options.jobs;
  json["workers"] = options.workers;
  json["timeout_seconds"] = options.timeout_seconds;
  json["strict"] = options.strict;
  json["fail_fast"] = options.fail_fast;
  json["validate"] = options.validate;
  json["in_process"] = options.in_process;
  json["baselines"] = options.baselines;
  json["shard"] = {{"index", options.shard.index}, {"count", options.shard.count}};
  json["resume"] = options.resume;
  json["skips"] = options.skips;
  json["flakes"] = options.flakes;
  json["expect"] = options.expectations;
  json["launch"] = options.agent.launch;
  json["ssh"] = options.agent.ssh;
  json["adb"] = options.agent.adb.has_value();
  json["adb_serial"] = options.agent.adb.value_or("");
  json["driver_env"] = options.agent.environment;
  json["variables"] = options.variables;
  json["compile_only"] = options.compile_only;
  json["max_losses"] = options.max_losses;
  json["rerun_failed"] = options.rerun_failed;
  json["repeat"] = options.repeat;
  json["throughput"] = options.throughput;
  return json;
}

Shard shard_from(const JsonValue& json) {
  const Shard shard{json["index"].uint32(1), json["count"].uint32(1)};
  if (shard.index == 0 || shard.index > shard.count) json["index"].refuse("must be from 1 to the count");
  return shard;
}

// Release 0.1.0 wrote one name, or an empty one.
std::vector<std::string> files_from(const JsonValue& json) {
  if (json.is_array()) return json.texts();
  return json.text().empty() ? std::vector<std::string>{} : std::vector{json.text()};
}

RunOptions options_from(const JsonValue& json, uint64_t seed) {
  const RunOptions defaults;
  return {.devices = json["devices"].texts(),
          .tier = json.required("tier").named(tier_named),
          .filters = json["filters"].texts(),
          .caselist = json["caselist"].text(),
          .out = json["out"].text(defaults.out),
          .jobs = json["jobs"].uint32(defaults.jobs),
          .workers = json["workers"].uint32(),
          .timeout_seconds = json["timeout_seconds"].number(defaults.timeout_seconds),
          .seed = seed,
          .strict = json["strict"].boolean(),
          .fail_fast = json["fail_fast"].boolean(),
          .validate = json["validate"].boolean(),
          .in_process = json["in_process"].boolean(),
          .baselines = json["baselines"].texts(),
          .shard = shard_from(json["shard"]),
          .resume = json["resume"].boolean(),
          .skips = files_from(json["skips"]),
          .flakes = files_from(json["flakes"]),
          .expectations = json["expect"].texts(),
          .agent = {json["launch"].text(), json["ssh"].text(),
                    json["adb"].boolean() ? std::optional(json["adb_serial"].text()) : std::nullopt,
                    json["driver_env"].texts()},
          .variables = json["variables"].texts(),
          .compile_only = json["compile_only"].boolean(),
          .max_losses = json["max_losses"].uint32(defaults.max_losses),
          .rerun_failed = json["rerun_failed"].text(),
          .repeat = json["repeat"].uint32(defaults.repeat),
          .throughput = json["throughput"].boolean()};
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

std::string run_file_to_json(const RunFile& file) {
  const RunRecord& record = file.record;
  Tally totals;
  for (const auto& [slug, tally] : file.totals) totals.add(tally);

  Json json = new_document();
  json["version"] = record.version;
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
                          .peak_worker_bytes = json["peak_worker_bytes"].uint64()}};
  for (const auto& [phase, seconds] : json["phase_seconds"].members())
    file.record.phase_seconds[phase] = seconds.number();
  for (const JsonValue& device : json.required("devices").elements()) {
    const std::string& slug = file.record.devices.emplace_back(device_from(device, file.record.options.seed)).slug;
    if (!file.totals.emplace(slug, tally_from(device["totals"])).second) device["slug"].refuse("occurs twice");
  }
  return file;
}

}  // namespace coopcheck
