#include "framework/runner/driver_source.hpp"

#include <vector>

#include "framework/agent/instance.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"

namespace coopcheck {
namespace {

// The loader and the reference driver read their variables while an instance is created, and not afterwards.
class TemporaryEnvironment {
 public:
  TemporaryEnvironment() = default;
  TemporaryEnvironment(const TemporaryEnvironment&) = delete;
  TemporaryEnvironment& operator=(const TemporaryEnvironment&) = delete;
  ~TemporaryEnvironment() {
    for (const auto& [name, value] : saved_) os::set_environment(name, value);
  }

  void set(const std::string& name, const std::string& value) {
    saved_.emplace_back(name, os::environment(name));
    os::set_environment(name, value);
  }

 private:
  std::vector<std::pair<std::string, std::optional<std::string>>> saved_;
};

std::optional<std::filesystem::path> if_present(const std::filesystem::path& path) {
  std::error_code unreadable;
  if (!std::filesystem::exists(path, unreadable)) return std::nullopt;
  return path;
}

std::filesystem::path own_lib_folder() { return os::own_executable().parent_path().parent_path() / "lib"; }

// A package never reaches back to where it was built, even if that place still exists.
std::optional<std::filesystem::path> from_build_environment(const std::filesystem::path& path) {
  return if_present(own_lib_folder() / "coopcheck") ? std::nullopt : if_present(path);
}

}  // namespace

DriverSource reference_source() { return {"reference:" + os::environment("COOPCHECK_PROFILE").value_or("all")}; }

std::optional<DriverSource> own_source(const std::string& selector) {
  if (selector == "reference") return reference_source();
  DriverSource source{selector};
  if (source.is_bundled() || source.is_reference()) return source;
  return std::nullopt;
}

std::optional<std::filesystem::path> manifest_of(const DriverSource& source) {
  if (source.is_bundled()) return from_build_environment(COOPCHECK_BUNDLED_MANIFEST);
  return if_present(own_lib_folder() / "coopcheck_reference_icd.json");
}

std::filesystem::path bundled_baseline() { return COOPCHECK_BUNDLED_BASELINE; }

std::optional<std::string> loader_override() {
  for (const char* const name : {"VK_DRIVER_FILES", "VK_ADD_DRIVER_FILES", "VK_ICD_FILENAMES"}) {
    if (os::environment(name)) return name;
  }
  return std::nullopt;
}

std::shared_ptr<Instance> open_drivers(const DriverSource& source, bool validate) {
  TemporaryEnvironment environment;
  if (source.is_bundled() || source.is_reference()) {
    const auto manifest = manifest_of(source);
    if (!manifest) {
      throw UsageError(source.is_bundled() ? "there is no bundled lavapipe: it comes with a build by run_suite.sh"
                                           : "the reference driver is missing from the lib folder beside coopcheck's");
    }
    environment.set("VK_DRIVER_FILES", manifest->string());
  }
  if (source.is_reference()) environment.set("COOPCHECK_PROFILE", source.name.substr(source.name.find(':') + 1));
  if (validate && !os::environment("VK_ADD_LAYER_PATH") && from_build_environment(COOPCHECK_LAYER_FOLDER)) {
    environment.set("VK_ADD_LAYER_PATH", COOPCHECK_LAYER_FOLDER);
  }
  return std::make_shared<Instance>(validate);
}

}  // namespace coopcheck
