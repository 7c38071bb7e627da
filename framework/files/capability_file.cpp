#include "framework/files/capability_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "framework/files/json.hpp"
#include "framework/files/text.hpp"

namespace coopcheck {

std::string capabilities_to_json(const Capabilities& capabilities) {
  Json json = new_document();
  json["advertised"] = json_of(capabilities);
  return to_line(json);
}

Capabilities capabilities_from_json(std::string_view text, std::string_view origin) {
  return capabilities_from(JsonValue::parse_document(text, origin).required("advertised"));
}

std::string capability_file_to_json(const CapabilityFile& file) {
  Json json = new_document();
  json["slug"] = file.slug;
  json["label"] = file.advertised.identity.nature();
  json["advertised"] = json_of(file.advertised);
  for (const auto& [key, section] : file.verified) {
    Json& tallies = json["verified"][key] = Json::object();
    for (const auto& [name, tally] : section) tallies[name] = json_of(tally);
  }
  json["measured"] = file.measured;
  return to_file(json);
}

CapabilityFile read_capability_file(const std::filesystem::path& path) {
  const std::string origin = path.string();
  const JsonValue json = JsonValue::parse_document(read_file(path, max_json_bytes), origin);
  CapabilityFile file{.slug = json["slug"].slug(),
                      .advertised = capabilities_from(json.required("advertised")),
                      .measured = json["measured"].text_map()};
  for (const auto& [key, section] : json["verified"].members()) {
    Tallies& tallies = file.verified[key];
    for (const auto& [name, tally] : section.members()) tallies[name] = tally_from(tally);
  }
  return file;
}

std::string driver_of(const Identity& identity) {
  // Each vendor packs driverVersion in its own way, so driverInfo is the better source.
  const std::string version =
      identity.driver_info.empty() ? fmt::format("{:#x}", identity.driver_version) : identity.driver_info;
  return identity.driver_name.empty() ? version : identity.driver_name + " " + version;
}

}  // namespace coopcheck
