#include "framework/bundle/bundle_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "framework/files/fields.hpp"
#include "framework/model/errors.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

constexpr const char* index_name = "bundle.json";
constexpr const char* module_name = "shader.spv";
constexpr size_t max_bundle_bytes = 512 * mebibyte;
constexpr size_t max_module_bytes = 16 * mebibyte;
constexpr uint32_t max_descriptor_offset = mebibyte;
constexpr uint32_t max_buffers = 16;
// What every Vulkan device allows.
constexpr uint32_t max_workgroups = 65535;

// In the order of their enumerators.
constexpr std::array<std::string_view, 4> route_names{"pipeline", "cache", "shader_object", "shader_binary"};
constexpr std::array<std::string_view, 3> exempt_names{"nothing", "range", "frame"};

std::string input_name(size_t binding) { return fmt::format("buffer{}.input.bin", binding); }
std::string checks_name(size_t binding) { return fmt::format("buffer{}.checks.bin", binding); }

template <class T>
std::string_view raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// The plain fields. Those that need a check or a file of their own are written and read below.
void for_each_bundle_field(auto& bundle, const auto& field) {
  field("name", bundle.name);
  field("device", bundle.device);
  field("driver", bundle.driver);
  field("rule", bundle.rule);
  field("kind", bundle.kind);
  field("message", bundle.message);
  field("seed", bundle.seed);
  field("strict", bundle.strict);
  field("inspected", bundle.inspected);
  field("disputed", bundle.disputed);
  field("recorded", bundle.recorded);
  field("allowed", bundle.allowed, Written::unless_empty);
}

void for_each_pipeline_field(auto& pipeline, const auto& field) {
  field("shader", pipeline.shader);
  field("defines", pipeline.defines);
  field("required_subgroup_size", pipeline.required_subgroup_size);
  field("allow_varying_subgroup_size", pipeline.allow_varying_subgroup_size);
  field("require_full_subgroups", pipeline.require_full_subgroups);
  field("optimized", pipeline.optimize);
  field("compute_queue", pipeline.compute_queue);
  field("features", pipeline.features);
}

void for_each_check_field(auto& check, const auto& field) {
  field("label", check.label);
  field("alternative_warning", check.expected.alternative_warning);
  field("policy", check.expected.policy);
}

Json json_of(const Pipeline& pipeline) {
  Json json;
  for_each_pipeline_field(pipeline, FieldWriter{&json});
  json["specialization"] = Json::array();
  for (const auto& [id, value] : pipeline.specialization) {
    json["specialization"].push_back({{"id", id}, {"value", value}});
  }
  json["route"] = route_names.at(static_cast<size_t>(pipeline.route));
  return json;
}

// The tables are large and may hold infinities, so they are appended to `tables` as they are in memory.
Json json_of(const Check& check, std::string& tables) {
  static_assert(sizeof(size_t) == 8 && sizeof(Interval) == 16);
  const Expected& expected = check.expected;
  tables.append(raw(check.addresses.values)).append(raw(expected.ideal.bits.values));
  tables.append(raw(expected.allowed.values)).append(raw(expected.preferred.values));
  tables.append(raw(expected.alternative.values));
  Json json;
  for_each_check_field(check, FieldWriter{&json});
  json["type"] = name_of(expected.ideal.type);
  json["rows"] = check.addresses.rows;
  json["columns"] = check.addresses.columns;
  json["allowed"] = !expected.allowed.values.empty();
  json["preferred"] = !expected.preferred.values.empty();
  json["alternative"] = !expected.alternative.values.empty();
  return json;
}

Json json_of(const Dispatch& dispatch, std::map<std::string, std::string>& files) {
  Json json;
  json["workgroups"] = dispatch.workgroups;
  json["lead_mebibytes"] = dispatch.lead_mebibytes;
  json["push_constants"] = dispatch.push_constants;
  json["addresses"] = Json::array();
  for (const AddressPatch& patch : dispatch.addresses) {
    const bool is_pushed = patch.holder == AddressPatch::pushed;
    json["addresses"].push_back({{is_pushed ? "push_offset" : "offset", patch.offset}, {"buffer", patch.buffer}});
    if (!is_pushed) json["addresses"].back()["holder"] = patch.holder;
  }
  for (size_t i = 0; i < dispatch.buffers.size(); ++i) {
    const Buffer& buffer = dispatch.buffers[i];
    files[input_name(i)] = raw(buffer.bytes);
    Json& entry = json["buffers"].emplace_back();
    entry["name"] = buffer.name;
    entry["descriptor_offset"] = buffer.descriptor_offset;
    entry["exempt"] = exempt_names.at(static_cast<size_t>(buffer.exempt));
    for (const Check& check : buffer.checks) entry["checks"].push_back(json_of(check, files[checks_name(i)]));
  }
  return json;
}

// Reads the files of one bundle, within one limit for all of them.
class Folder {
 public:
  explicit Folder(fs::path path) : path_(std::move(path)) {}

  [[nodiscard]] std::string path_of(const std::string& name) const { return (path_ / name).string(); }

  std::string read(const std::string& name, size_t max_bytes = max_bundle_bytes) {
    std::error_code absent;
    const fs::file_status status = fs::symlink_status(path_ / name, absent);
    if (!absent && !fs::is_regular_file(status)) {
      throw UsageError(path_of(name) + ": a bundle may hold only plain files, and no links");
    }
    std::string content = read_file(path_ / name, max_bytes);
    total_ += content.size();
    if (total_ <= max_bundle_bytes) return content;
    throw UsageError(
        fmt::format("{}: the bundle is larger than the limit of {} MiB", path_.string(), max_bundle_bytes / mebibyte));
  }

 private:
  fs::path path_;
  size_t total_ = 0;
};

uint32_t within(const JsonValue& json, uint32_t least, size_t most) {
  if (json.uint32() < least || json.uint32() > most) json.refuse(fmt::format("must be from {} to {}", least, most));
  return json.uint32();
}

std::array<uint32_t, 3> triple_from(const JsonValue& json, uint32_t least, uint32_t most) {
  const std::vector<JsonValue> values = json.elements();
  if (values.size() != 3) json.refuse("must have three elements");
  return {within(values[0], least, most), within(values[1], least, most), within(values[2], least, most)};
}

// The index of the element of `values` that `spell` gives this text for.
template <class Values, class Spell = std::identity>
size_t index_named(const JsonValue& json, const Values& values, Spell spell = {}) {
  return json.named([&](const std::string& name) -> std::optional<size_t> {
    const auto found = std::ranges::find(values, name, spell);
    if (found == values.end()) return std::nullopt;
    return found - values.begin();
  });
}

Pipeline pipeline_from(const JsonValue& json) {
  Pipeline pipeline{.require_full_subgroups = false,
                    .route = static_cast<Route>(index_named(json.required("route"), route_names))};
  for_each_pipeline_field(pipeline, FieldReader{&json});
  if (const uint32_t size = pipeline.required_subgroup_size; (size & (size - 1)) != 0) {
    json["required_subgroup_size"].refuse("must be 0 or a power of two");
  }
  for (const JsonValue& constant : json["specialization"].elements()) {
    pipeline.specialize(constant.required("id").uint32(), constant.required("value").uint32());
  }
  for (const JsonValue& feature : json["features"].elements()) {
    const auto spell = [](const FeatureInfo& info) { return describe(info.feature); };
    index_named(feature, all_features(), spell);  // The shader cannot do without one that this release lacks.
  }
  return pipeline;
}

// Takes the check's next table from the front of `tables`.
template <class T>
void take_table(const JsonValue& check, std::string_view& tables, Grid<T>& table) {
  const uint32_t rows = within(check.required("rows"), 1, UINT32_MAX);
  const uint32_t columns = within(check.required("columns"), 1, UINT32_MAX);
  if (uint64_t{rows} * columns > tables.size() / sizeof(T))
    check.refuse("is larger than its tables in the checks file");
  table = Grid<T>(rows, columns);
  const size_t size = table.values.size() * sizeof(T);
  tables.copy(reinterpret_cast<char*>(table.values.data()), size);
  tables.remove_prefix(size);
}

Check check_from(const JsonValue& json, std::string_view& tables, size_t buffer_size) {
  Check check;
  for_each_check_field(check, FieldReader{&json});
  Expected& expected = check.expected;
  const auto spell = [](Component type) { return name_of(type); };
  expected.ideal.type = all_components.at(index_named(json.required("type"), all_components, spell));
  take_table(json, tables, check.addresses);
  take_table(json, tables, expected.ideal.bits);
  if (json["allowed"].boolean()) take_table(json, tables, expected.allowed);
  if (json["preferred"].boolean()) take_table(json, tables, expected.preferred);
  if (json["alternative"].boolean()) take_table(json, tables, expected.alternative);
  for (const size_t address : check.addresses.values) {
    if (address != nowhere && (address > buffer_size || bytes_of(expected.ideal.type) > buffer_size - address)) {
      json.refuse(fmt::format("has an element at byte {}, outside its buffer of {} bytes", address, buffer_size));
    }
  }
  return check;
}

Buffer buffer_from(const JsonValue& json, size_t binding, Folder& folder) {
  const std::string bytes = folder.read(input_name(binding));
  if (bytes.empty()) throw UsageError(folder.path_of(input_name(binding)) + ": the file is empty");
  Buffer buffer{.name = json["name"].text(),
                .bytes = {bytes.begin(), bytes.end()},
                .descriptor_offset = within(json["descriptor_offset"], 0, max_descriptor_offset),
                .exempt = static_cast<Exempt>(index_named(json.required("exempt"), exempt_names))};
  const std::vector<JsonValue> checks = json["checks"].elements();
  const std::string tables = checks.empty() ? "" : folder.read(checks_name(binding));
  std::string_view rest = tables;
  for (const JsonValue& check : checks) buffer.checks.push_back(check_from(check, rest, bytes.size()));
  if (!rest.empty()) json["checks"].refuse("do not use all of their checks file");
  return buffer;
}

Dispatch dispatch_from(const JsonValue& json, Folder& folder) {
  Dispatch dispatch{.workgroups = triple_from(json.required("workgroups"), 0, max_workgroups),
                    .lead_mebibytes = within(json["lead_mebibytes"], 0, most_lead_mebibytes)};
  const std::vector<JsonValue> buffers = json.required("buffers").elements();
  if (buffers.empty() || buffers.size() > max_buffers) {
    json["buffers"].refuse(fmt::format("must have from 1 to {} elements", max_buffers));
  }
  for (const JsonValue& buffer : buffers) {
    dispatch.buffers.push_back(buffer_from(buffer, dispatch.buffers.size(), folder));
  }
  for (const JsonValue& byte : json["push_constants"].elements()) {
    dispatch.push_constants.push_back(static_cast<uint8_t>(within(byte, 0, UINT8_MAX)));
  }
  if (dispatch.push_constants.size() > most_push_constant_bytes) {
    json["push_constants"].refuse(fmt::format("has more than {} bytes", most_push_constant_bytes));
  }
  for (const JsonValue& patch : json["addresses"].elements()) {
    AddressPatch& added = dispatch.addresses.emplace_back(
        AddressPatch{.buffer = within(patch.required("buffer"), 0, buffers.size() - 1)});
    if (patch["holder"].present()) {
      added.holder = within(patch["holder"], 0, buffers.size() - 1);
      added.offset = patch.required("offset").uint32();
      if (size_t{added.offset} + 8 > dispatch.buffers[added.holder].bytes.size())
        patch["offset"].refuse("lies outside its holder");
    } else {
      added.offset = within(patch.required("push_offset"), 0, most_push_constant_bytes - 8);
    }
  }
  return dispatch;
}

std::vector<uint32_t> module_in(Folder& folder) {
  constexpr size_t header_bytes = 20;
  const std::string bytes = folder.read(module_name, max_module_bytes);
  if (bytes.size() < header_bytes || bytes.size() % 4 != 0 || !bytes.starts_with("\x03\x02\x23\x07")) {
    throw UsageError(folder.path_of(module_name) + ": the file is no little-endian SPIR-V module");
  }
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

void require_case_name(const JsonValue& json) {
  const std::string name = json.text();
  if (name.empty() || name.size() > 200 ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_./") != std::string::npos) {
    json.refuse("is not a case's name");
  }
}

}  // namespace

bool is_bundle(const fs::path& folder) { return fs::exists(folder / index_name); }

std::string bundle_path(std::string_view slug, std::string_view name) {
  std::string flat(name);
  std::ranges::replace(flat, '/', '-');
  return fmt::format("failures/{}/{}", slug, flat);
}

std::string account_of(const Bundle& bundle) {
  std::string text = fmt::format("{}\ndevice: {}, driver {}", bundle.name, bundle.device, bundle.driver);
  if (bundle.kind != FailureKind::none) text += fmt::format("\n{}: {}", name_of(bundle.kind), bundle.message);
  if (text.find("\nrule: ") == std::string::npos) text += "\nrule: " + bundle.rule;
  if (!bundle.disputed.empty() && text.find("\ndisputed: ") == std::string::npos)
    text += "\ndisputed: " + bundle.disputed;
  return text;
}

void write_bundle(const OutputFolder& out, const std::string& place, const Bundle& bundle,
                  std::map<std::string, std::string> for_people) {
  std::map<std::string, std::string> files = std::move(for_people);
  Json json = new_document();
  for_each_bundle_field(bundle, FieldWriter{&json});
  json["subgroup_sizes"] = bundle.subgroup_sizes;
  json["pipeline"] = json_of(bundle.pipeline);
  json["dispatch"] = json_of(bundle.dispatch, files);
  json["files"] = Json::array({index_name, module_name});
  for (const auto& [name, content] : files) json["files"].push_back(name);

  files[index_name] = to_file(json);
  out.write_all(place, files);
  // Last, so that a bundle with its module is whole.
  out.write(fs::path(place) / module_name, raw(bundle.spirv));
}

Bundle read_bundle(const fs::path& path) {
  Folder folder(path);
  const std::string origin = folder.path_of(index_name);
  const JsonValue json = JsonValue::parse_document(folder.read(index_name, max_json_bytes), origin);
  require_case_name(json.required("name"));
  Bundle bundle{.subgroup_sizes = triple_from(json.required("subgroup_sizes"), 0, UINT32_MAX),
                .pipeline = pipeline_from(json.required("pipeline")),
                .spirv = module_in(folder),
                .dispatch = dispatch_from(json.required("dispatch"), folder)};
  for_each_bundle_field(bundle, FieldReader{&json});
  if (fs::exists(path / bundle_glsl_file)) bundle.glsl = folder.read(bundle_glsl_file, max_module_bytes);
  bundle.pipeline.spirv_minor_version = (bundle.spirv[1] >> 8U) & 0xffU;
  return bundle;
}

}  // namespace coopcheck
