#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "framework/files/output.hpp"
#include "framework/model/dispatch.hpp"
#include "framework/model/pipeline.hpp"

namespace coopcheck {

// All that it takes to run a failed case again, without the family that made it.
struct Bundle {
  std::string name;
  std::string device;  // The slug of the device that failed.
  std::string driver;
  std::string rule;
  FailureKind kind = FailureKind::none;
  std::string message;
  uint64_t seed = 0;
  bool strict = false;
  // That device's default, least and greatest, which a shader that requires no size was written for.
  std::array<uint32_t, 3> subgroup_sizes{};
  Pipeline pipeline;
  std::vector<uint32_t> spirv;
  Dispatch dispatch;
  bool inspected = false;  // The case has a Dispatch::inspect, which is code and so cannot be stored.
  std::string disputed;    // As in a Case.
  bool recorded = false;   // From an application. Its expected values have no bounds, so only `check` can judge by it.
  std::vector<std::string> allowed;  // The rules that `check --allow` let its shader break.
  std::string glsl;                  // The file shader.comp, if there is one. It may have been edited.
};

// The case, its rule and how it failed, for people.
std::string account_of(const Bundle& bundle);
// The capability file of the device that a bundle was made for, beside its other files. Older bundles have none.
inline constexpr const char* bundle_device_file = "device.json";

inline constexpr const char* bundle_glsl_file = "shader.comp";
inline constexpr const char* bundle_assembly_file = "shader.spvasm";

// What a shader is held to that has no oracle.
inline constexpr std::string_view agreement_rule =
    "coopcheck's policy: a sound shader's results agree with the reference driver's";

bool is_bundle(const std::filesystem::path& folder);

// Where a case's bundle goes, from the run's folder.
std::string bundle_path(std::string_view slug, std::string_view name);

// Into the folder `place` of `out`, which may be empty. `for_people` holds further files, by their paths in the bundle.
void write_bundle(const OutputFolder& out, const std::string& place, const Bundle& bundle,
                  std::map<std::string, std::string> for_people = {});
// Trusts nothing in the folder: it opens only plain files with fixed names, and checks every size and offset.
Bundle read_bundle(const std::filesystem::path& folder);

}  // namespace coopcheck
