#pragma once

#include <string>
#include <string_view>

#include "framework/model/dispatch.hpp"

// What a dispatch wrote, as one line that a worker can send. A buffer may be far larger than what is written in it.
namespace coopcheck {

std::string changes_between(const std::vector<Bytes>& before, const std::vector<Bytes>& after);
void apply_changes(const std::string& changes, std::vector<Bytes>& frames);

}  // namespace coopcheck
