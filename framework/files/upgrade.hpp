#pragma once

#include "framework/files/output.hpp"
#include "framework/model/result.hpp"
#include "framework/model/run.hpp"

// Fills in, as a run is read, what earlier releases did not write. Nothing else knows that a file was old.
namespace coopcheck {

void upgrade(Result& result);  // For a line that names no family.
void upgrade(RunRecord& record);
// Gives a run's reports to the command that has opened their folder, if there is no list of who wrote them.
void upgrade(const OutputFolder& folder);

// Returns whether the value had an older form, and so has been read.
class JsonValue;
bool upgrade(const JsonValue& json, std::vector<std::string>& files);
bool upgrade(const JsonValue& /*json*/, auto& /*value*/) { return false; }

}  // namespace coopcheck
