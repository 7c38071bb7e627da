#include "framework/runner/driver_source.hpp"

#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"

namespace coopcheck {
namespace {

std::optional<std::filesystem::path> if_present(const std::filesystem::path& path) {
  std::error_code unreadable;
  if (!std::filesystem::exists(path, unreadable)) return std::nullopt;
  return path;
}

std::filesystem::path own_root() { return os::own_executable().parent_path().parent_path(); }

// A package never reaches back to where it was built, even if that place still exists.
std::optional<std::filesystem::path> from_build_environment(const std::filesystem::path& path) {
  return if_present(own_root() / "share/coopcheck") ? std::nullopt : if_present(path);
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
  return if_present(own_root() / "lib/coopcheck_reference_icd.json");
}

std::filesystem::path bundled_baseline() { return COOPCHECK_BUNDLED_BASELINE; }

std::optional<std::string> loader_override() {
  for (const char* const name : {"VK_DRIVER_FILES", "VK_ADD_DRIVER_FILES", "VK_ICD_FILENAMES"}) {
    if (os::environment(name)) return name;
  }
  return std::nullopt;
}

protocol::Open open_request(const DriverSource& source, const RunOptions& options) {
  protocol::Open request{.environment = options.agent.environment, .validate = options.validate};
  if (source.is_bundled() || source.is_reference()) {
    const auto manifest = manifest_of(source);
    if (!manifest) {
      throw UsageError(source.is_bundled() ? "there is no bundled lavapipe: it comes with a build by run_suite.sh"
                                           : "the reference driver is missing from the lib folder beside coopcheck's");
    }
    request.selection.push_back("VK_DRIVER_FILES=" + manifest->string());
  }
  if (source.is_reference())
    request.selection.push_back("COOPCHECK_PROFILE=" + source.name.substr(source.name.find(':') + 1));
  if (const auto layers = if_present(own_root() / "lib/layers");
      layers && options.validate && !os::environment("VK_ADD_LAYER_PATH")) {
    request.selection.push_back("VK_ADD_LAYER_PATH=" + layers->string());
  }
  return request;
}

}  // namespace coopcheck
