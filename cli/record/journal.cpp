#include "cli/record/journal.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "framework/files/capability_file.hpp"
#include "framework/files/json.hpp"
#include "framework/files/recording_files.hpp"
#include "framework/files/text.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_journal_bytes = 256 * mebibyte;

std::string label_of(const JsonValue& event) {
  const std::string name = event["name"].text();
  const std::string id = event.required("pipeline").slug();
  return name.empty() ? id : fmt::format("{} ({})", printable_line(name), id);
}

Pieces pieces_from(const JsonValue& json) {
  Pieces pieces;
  for (const JsonValue& each : json.elements()) pieces.push_back(each.slug());
  return pieces;
}

// A bundle names the features that change what a driver does. The others are always on.
FeatureSet features_from(const JsonValue& start) {
  const std::vector<std::string> enabled = start["enabled"].texts();
  FeatureSet features;
  for (const FeatureInfo& each : all_features()) {
    const bool matters = opt_in_features.has(each.feature) || each.feature == Feature::nv2_workgroup_scope;
    if (matters && std::ranges::count(enabled, describe(each.feature)) > 0) features.add(each.feature);
  }
  return features.without(assumed_features)
      .without({Feature::robust_buffer_access, Feature::robust_buffer_access2, Feature::pipeline_robustness});
}

RecordedDispatch dispatch_from(const JsonValue& json, FeatureSet features) {
  RecordedDispatch dispatch{.number = json["number"].uint64(),
                            .pipeline_id = json.required("pipeline").slug(),
                            .label = label_of(json),
                            .module = pieces_from(json.required("module")),
                            .entry = json["entry"].text(),
                            .pipeline = {.required_subgroup_size = json["subgroup_size"].uint32(),
                                         .allow_varying_subgroup_size = json["varying_subgroups"].boolean(),
                                         .require_full_subgroups = json["full_subgroups"].boolean(),
                                         .features = features}};
  if (json["robustness"].uint32() >= 1) dispatch.pipeline.require({Feature::robust_buffer_access});
  if (json["robustness"].uint32() >= 2) dispatch.pipeline.require({Feature::robust_buffer_access2});
  for (const JsonValue& constant : json["constants"].elements()) {
    dispatch.pipeline.specialize(constant["id"].uint32(), static_cast<uint32_t>(constant["bits"].uint64()));
    dispatch.has_other_constants |= constant["bytes"].uint32() != 4;
  }
  const std::vector<JsonValue> groups = json.required("groups").elements();
  const std::vector<JsonValue> pushed = json.required("pushed").elements();
  if (groups.size() != 3 || 4 * pushed.size() > most_push_constant_bytes) json.refuse("has a list of the wrong length");
  dispatch.groups = {groups[0].uint32(), groups[1].uint32(), groups[2].uint32()};
  dispatch.pushed.resize(4 * pushed.size());
  for (size_t i = 0; i < pushed.size(); ++i) write_bits(dispatch.pushed, 4 * i, 4, pushed[i].uint32());
  uint64_t room = recording::most_bytes_a_dispatch;
  for (const JsonValue& each : json["buffers"].elements()) {
    const uint64_t bytes = each["bytes"].uint64();
    if (bytes > std::exchange(room, room - bytes) || each["at"].uint64() >> 62U != 0) each.refuse("is too large");
    dispatch.buffers.push_back({each["set"].uint32(),
                                each["binding"].uint32(),
                                each["address"].uint64(),
                                {each["memory"].uint64(), each["at"].uint64()},
                                bytes,
                                pieces_from(each["before"]),
                                pieces_from(each["after"])});
  }
  return dispatch;
}

std::string in_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return printable_line(text);
}

void read_events(Journal& journal) {
  const std::string origin = (journal.folder / recording::journal_file).string();
  const std::string text = fs::exists(origin) ? read_file(origin, most_journal_bytes) : "";
  FeatureSet features;
  bool has_ended = false;
  // A crash may have cut the last line short.
  for (const std::string_view line : split(std::string_view(text).substr(0, text.rfind('\n') + 1), '\n')) {
    if (line.empty()) continue;
    const JsonValue json = JsonValue::parse_document(line, origin);
    const std::string event = json.required("event").text();
    has_ended = event == "end";
    if (event == "start") {
      features = features_from(json);
      if (const std::string only = json["only"].text(); !only.empty())
        journal.remarks.push_back(
            fmt::format("Only the pipelines that match '{}' were recorded.", printable_line(only)));
    } else if (event == "dispatch") {
      journal.dispatches.push_back(dispatch_from(json, features));
    } else if (event == "left_out") {
      journal.lacks_matrices |= json["matrices"].boolean();
      journal.remarks.push_back(fmt::format("Left out, {} matrices: {}: {}",
                                            json["matrices"].boolean() ? "WITH" : "without", label_of(json),
                                            printable_line(json["reason"].text())));
    } else if (event == "device_lost") {
      journal.lacks_matrices = true;
      journal.remarks.push_back("THE DEVICE WAS LOST. " + in_one_line(json["work"].text()));
    }
    for (const auto& [id, count] : json["dispatches"].members()) journal.submitted[id] = count.uint64();
  }
  if (has_ended) return;
  journal.lacks_matrices = true;
  const fs::path work = journal.folder / recording::work_file;
  journal.remarks.push_back("THE RECORDING WAS CUT SHORT, by a crash or a full disk. " +
                            (fs::exists(work) ? in_one_line(read_file(work, mebibyte)) : ""));
}

void summation_fields(auto& summation, const auto& field) {
  field("fused", summation.fused);
  field("fraction_bits", summation.fraction_bits);
  field("fp8_fused", summation.fp8_fused);
  field("fp8_fraction_bits", summation.fp8_fraction_bits);
  field("rounding", summation.rounding);
  field("narrow_rounding", summation.narrow_rounding);
  field("backwards", summation.backwards);
  field("pairwise", summation.pairwise);
  field("flush", summation.flush);
  field("rounds_products", summation.rounds_products);
  field("trusted_bits", summation.trusted_bits);
}

}  // namespace

std::vector<Journal> read_journals(const fs::path& recording) {
  std::vector<Journal> journals;
  for (const fs::directory_entry& entry : fs::directory_iterator(recording)) {
    if (!entry.path().filename().string().starts_with(recording::device_prefix) || !entry.is_directory()) continue;
    Journal& journal = journals.emplace_back(entry.path());
    const fs::path device = entry.path() / recording::device_file;
    journal.device = capabilities_from_json(read_file(device, max_json_bytes), device.string());
    read_events(journal);
  }
  std::ranges::sort(journals, {}, [](const Journal& x) { return std::pair(x.folder.native().size(), x.folder); });
  return journals;
}

std::string fingerprint_to_json(const NamedFingerprint& fingerprint) {
  Json json = new_document();
  for (const auto& [name, summation] : fingerprint) {
    Json& row = json["sums"][name];
    summation_fields(summation, [&](const char* key, auto value) { row[key] = static_cast<uint32_t>(value); });
  }
  return to_file(json);
}

NamedFingerprint read_fingerprint(const Journal& journal) {
  const std::string origin = (journal.folder / recording::fingerprint_file).string();
  NamedFingerprint fingerprint;
  if (!fs::exists(origin)) return fingerprint;
  for (const auto& [name, json] :
       JsonValue::parse_document(read_file(origin, max_json_bytes), origin)["sums"].members()) {
    summation_fields(fingerprint[name], [&row = json]<class T>(const char* key, T& value) {
      if (row[key].uint32() > 255) row[key].refuse("is too large");
      value = static_cast<T>(row[key].uint32());
    });
  }
  return fingerprint;
}

}  // namespace coopcheck
