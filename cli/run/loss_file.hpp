#pragma once

#include <filesystem>

#include "framework/files/output.hpp"
#include "framework/runner/losses.hpp"

// losses.jsonl holds a run's unexplained losses from the moment that they happen, so that --resume forgets none.
namespace coopcheck {

using LossesByDevice = std::map<std::string, std::vector<Loss>>;

// With no loss, there is no file.
void write_losses(const OutputFolder& out, const LossesByDevice& losses);
LossesByDevice read_losses(const std::filesystem::path& out);

}  // namespace coopcheck
