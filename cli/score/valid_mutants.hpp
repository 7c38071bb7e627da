#pragma once

#include "reference/driver/engine/mutants.hpp"

namespace coopcheck {

// An operation that is wrong in one element wherever it meets the conditions. Each aspect has one value, or none.
using Mutant = driver::Circumstances;

size_t conditions_of(const Mutant& mutant);
std::string_view name_of(driver::Operation operation);
// "type=f16 flow=loop".
std::string conditions_in_words(const Mutant& mutant);

// Calls `visit` with each mutant of up to `most` conditions that the circumstances meet.
void for_each_mutant(const driver::Circumstances& circumstances, size_t most,
                     const std::function<void(const Mutant&)>& visit);

// Those whose conditions some valid shader for this device meets, sorted. It knows nothing of the cases.
std::vector<Mutant> valid_mutants(const Capabilities& device, size_t most_conditions);

}  // namespace coopcheck
