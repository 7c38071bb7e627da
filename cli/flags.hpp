#pragma once

#include <CLI/CLI.hpp>

#include "framework/model/run.hpp"

// The rows of framework/model/options.hpp as CLI11 takes them.
namespace coopcheck {

// Refuses an empty word, which is mostly a variable of the shell that was not set.
CLI::Validator not_empty();
// A repeatable option takes one value each time, so that a stray word is an error.
CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                      const std::string& help);

void add_flags(CLI::App& command, RunOptions& options, std::initializer_list<std::string_view> flags);
// --device, and all that says where its driver is.
void add_device_flags(CLI::App& command, RunOptions& options);

}  // namespace coopcheck
