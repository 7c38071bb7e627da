#include "framework/agent/chosen_drivers.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <sstream>

#include "framework/agent/api.hpp"
#include "framework/agent/platform.hpp"

namespace coopcheck {
namespace {

namespace fs = std::filesystem;

fs::path path_of_utf8(const std::string& text) { return std::u8string(text.begin(), text.end()); }

// From after the opening quote. The agent has no JSON library, since it must build with nothing but a compiler.
std::string json_string_at(std::string_view rest) {
  std::string text;
  std::u16string escaped;
  for (size_t at = 0; at < rest.size(); ++at) {
    if (rest.substr(at, 2) == "\\u" && at + 6 < rest.size()) {
      uint16_t unit = 0;
      std::from_chars(&rest[at + 2], &rest[at + 6], unit, 16);
      escaped.push_back(unit);
      at += 5;
      continue;
    }
    const std::u8string letters = fs::path(std::exchange(escaped, {})).u8string();
    text.append(letters.begin(), letters.end());
    if (rest[at] == '"') break;
    if (rest[at] == '\\' && at + 1 < rest.size()) ++at;
    text.push_back(rest[at]);
  }
  return text;
}

// As the loader spells it: a bare name is left to the system's search. Empty if the manifest names none.
fs::path library_in(const fs::path& manifest) {
  constexpr std::string_view key = "\"library_path\"";
  std::ostringstream file;
  file << std::ifstream(manifest).rdbuf();
  const std::string text = file.str();
  const size_t found = text.find(key);
  const size_t quote = found == std::string::npos ? found : text.find('"', found + key.size());
  if (quote == std::string::npos) return {};
  const fs::path library = path_of_utf8(json_string_at(std::string_view(text).substr(quote + 1)));
  return library.has_parent_path() ? manifest.parent_path() / library : library;
}

// Each element of the list is a manifest, or a folder of them.
std::vector<fs::path> manifests_in(const std::string& list) {
  std::vector<fs::path> manifests;
  std::istringstream elements(list);
  for (std::string element; std::getline(elements, element, platform::list_separator);) {
    std::error_code no_folder;
    for (const fs::path& file : fs::directory_iterator(element, no_folder)) {
      if (file.extension() == ".json") manifests.push_back(file);
    }
    if (no_folder) manifests.emplace_back(element);
  }
  return manifests;
}

}  // namespace

ChosenDrivers::ChosenDrivers() {
  // The loader heeds only the first that is set.
  for (const char* const name : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES", "VK_ADD_DRIVER_FILES"}) {
    const std::string list = platform::variable(name).value_or("");
    if (list.empty()) continue;
    setting_ = name + ("=" + list);
    try {
      for (const fs::path& manifest : manifests_in(list)) libraries_.push_back(library_in(manifest));
    } catch (const fs::filesystem_error& error) {
      throw CannotServe("cannot read the manifests of " + setting_ + ": " + error.what());
    }
    std::erase(libraries_, fs::path());
    return;
  }
}

// One is enough, since the loader unloads a driver that has no device here.
void ChosenDrivers::require_loaded() const {
  if (setting_.empty() || std::ranges::any_of(libraries_, platform::is_loaded)) return;
  std::string others;
  for (const std::string& library : platform::loaded_drivers()) others += (others.empty() ? "" : ", ") + library;
  throw CannotServe("the Vulkan loader has taken " + (others.empty() ? "another driver" : others) +
                    ", and no driver of " + setting_ + ". " +
                    (libraries_.empty() ? "No driver's manifest is there. " : "") +
                    "A loader ignores this variable on Android, and in an elevated session on Windows, as an "
                    "administrator's ssh session is");
}

}  // namespace coopcheck
