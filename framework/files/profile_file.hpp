#pragma once

#include "framework/files/capability_file.hpp"

// Capability files as people write them by hand, or save them from `coopcheck devices --json`. These functions throw
// one UsageError with all of a file's problems.
namespace coopcheck {

// A device for the reference driver to play. What the text leaves out is filled in so that its entries can run.
Capabilities profile_from_json(std::string_view text, std::string_view origin);
Capabilities read_profile_file(const std::filesystem::path& path);

// For --expect: the slug and what is advertised. Nothing is filled in, and a key that would check nothing is a problem.
CapabilityFile read_expected_file(const std::filesystem::path& path);

}  // namespace coopcheck
