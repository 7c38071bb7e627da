#pragma once

#include <string>
#include <vector>

#include "framework/model/run.hpp"
#include "framework/runner/targets.hpp"

// A worker is a child process that runs cases on one device.
//
// Its standard input has the device's capabilities on the first line, then a batch on each line: case names, parted by
// spaces. It ends when that input does. It tells its parent:
//   begin NAME           a case has started
//   stage NAME NUMBER    where that case now is (Stage)
//   wrote NAME CHANGES   before the result of a mismatch (changes.hpp)
//   result JSON          the case has ended
//   lost NAME MESSAGE    the device was lost; the worker exits
//   phase NAME SECONDS   the CPU time of a phase since it last told that
//   fatal MESSAGE        the environment is broken
namespace coopcheck {

std::vector<std::string> worker_arguments(const Target& target, const RunOptions& options, uint32_t threads);

// If `arguments` are those of a child process, does its work and returns its exit code.
std::optional<int> serve_as_child(const std::vector<std::string>& arguments);

}  // namespace coopcheck
