#pragma once

#include "framework/model/result.hpp"
#include "framework/model/run.hpp"

// Fills in, as a run is read, what earlier releases did not write. Nothing else knows that a file was old.
namespace coopcheck {

void upgrade(Result& result);  // For a line that names no family.
void upgrade(RunRecord& record);

}  // namespace coopcheck
