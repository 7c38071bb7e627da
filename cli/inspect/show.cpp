#include <fmt/format.h>

#include "cli/check/user_bundle.hpp"
#include "cli/inspect/commands.hpp"
#include "cli/run/setup.hpp"
#include "framework/export/c_program.hpp"
#include "framework/files/text.hpp"
#include "framework/model/citation.hpp"
#include "framework/model/errors.hpp"
#include "framework/runner/bundler.hpp"
#include "framework/shader/flat_source.hpp"

namespace coopcheck {
namespace {

std::string description_of(const Target& target, const Case& test) {
  std::string text = fmt::format("{}\ndevice: {}", test.name, target.slug);
  for (const Rule* rule : rules_of(test)) text += fmt::format("\nrule: {}\n  {}", id_and_place(*rule), rule->text);
  if (!test.disputed.empty()) text += "\ndisputed: " + test.disputed;
  if (!test.params.empty()) text += "\nparameters:";
  for (const Param& param : test.params) text += fmt::format("\n  {}: {}", param.key, param.text);
  if (!test.pipeline) return text + "\nIt asks the device a question, and has no shader.";
  const Pipeline& pipeline = *test.pipeline;
  text += fmt::format("\nfrom: shaders/{}\nSPIR-V: 1.{}", pipeline.shader, pipeline.spirv_minor_version);
  if (const uint32_t size = pipeline.required_subgroup_size) text += fmt::format("\nrequired subgroup size: {}", size);
  for (const auto& [id, value] : pipeline.specialization) text += fmt::format("\nconstant_id {}: {}", id, value);
  return text;
}

// The description is a comment, so that the whole output compiles.
void show(const Target& target, const Case& test, const RunOptions& options, const std::optional<OutputFolder>& out) {
  const Module module = test.pipeline ? module_for(test.pipeline, target.capabilities) : Module{};
  if (module.error) throw UsageError(module.error->message);
  if (out) {
    if (!test.pipeline) throw UsageError(test.name + " has no shader, and so no bundle");
    BundleWriter(target, options).write(*out, "", bundle_of(target, test, *module.spirv, options), {});
  }
  const FlatSource source = test.pipeline ? flat_source(*test.pipeline, *module.spirv) : FlatSource{"", true};
  const std::string description = printable(description_of(target, test));
  for (const std::string_view line : split(description, '\n')) fmt::print("{} {}\n", source.is_glsl ? "//" : ";", line);
  fmt::print("{}", source.text);
}

}  // namespace

int show_command(const RunOptions& options, const std::string& name, const std::optional<std::string>& out) {
  std::optional<OutputFolder> folder;
  if (out) folder.emplace(*out, "show").require_empty();
  for (const Target& target : chosen_targets(options)) {
    const std::optional<Case> test = target.listing_crash ? std::nullopt : case_named(target.capabilities, name);
    if (!test || !test->unsupported.empty()) continue;
    show(target, *test, options, folder);
    return exit_code::success;
  }
  throw UsageError(fmt::format("no chosen device has the case {}; `coopcheck list` prints exact names", name));
}

int export_command(const std::string& folder, const std::string& out) {
  const Bundle bundle = read_bundle(folder);
  note_edits(bundle, folder);
  write_c_file(out, c_program_of(bundle));
  return exit_code::success;
}

}  // namespace coopcheck
