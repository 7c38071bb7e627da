#pragma once

#include "cli/check/agreement.hpp"
#include "cli/check/check.hpp"
#include "framework/bundle/bundle_file.hpp"

namespace coopcheck {

// A user's shader with its data. Each buffer has one check, which gives its elements' type and no expected values.
// Throws UsageError for a mistake in the options, and SuiteError if spirv-val rejects the shader.
Bundle user_bundle(const CheckOptions& options, uint64_t seed);

// Of ABSOLUTE[,RELATIVE], or nothing for an empty text.
std::optional<Tolerance> tolerance_from(const std::string& text);

}  // namespace coopcheck
