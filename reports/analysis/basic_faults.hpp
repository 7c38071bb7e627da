#pragma once

#include <set>
#include <string>
#include <vector>

#include "reports/device_results.hpp"

// The failures of the basic operations, such as loads and multiplies, by their likely cause.
namespace coopcheck {

// What a case of a basic operation tests, in any size: a matrix type such as "f16_a" or "f32_acc_wg", or the types of a
// multiply, such as "f16_f16_f32_f32".
std::string subject_of(const Result& result);
// All such subjects that a case's parameters name.
std::set<std::string> subjects_in(const Result& result);
bool has_workgroup_scope(const Result& result);

// The cases of the operation that passed.
ResultList passes_of(BasicOperation operation, const DeviceResults& part);

// Splits failures of one operation. Those of two subjects stay together only if one description fits both, such as
// "8 bits, column-major", and few passes fit it too.
std::vector<ResultList> split_by_cause(const ResultList& failures, const ResultList& passes);

}  // namespace coopcheck
