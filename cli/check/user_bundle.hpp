#pragma once

#include "cli/check/check.hpp"
#include "cli/check/expected.hpp"
#include "framework/bundle/bundle_file.hpp"

namespace coopcheck {

// A user's shader with its data, and with no expected values.
// Throws UsageError for a mistake in the options, and SuiteError if spirv-val rejects the shader.
Bundle user_bundle(const CheckOptions& options, uint64_t seed, bool is_dispatched);

// What its pipeline must ask of the device. If nothing makes it fit, it asks for all that could help.
Bundle fitted(Bundle bundle, const Capabilities& device);

// Compiles the bundle's shader.comp or shader.spvasm in place of its module, if that was edited. Returns whether it
// was.
bool take_edits(Bundle& bundle, const std::filesystem::path& folder);

// For a command that takes the module as it is: says so if its source was edited.
void note_edits(Bundle bundle, const std::filesystem::path& folder);

// Of ABSOLUTE[,RELATIVE], or nothing for an empty text.
std::optional<Tolerance> tolerance_from(const std::string& text);

}  // namespace coopcheck
