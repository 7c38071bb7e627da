#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "framework/model/family.hpp"
#include "framework/model/result.hpp"
#include "framework/model/rules.hpp"

// Which rules a case checks. FamilyTraits::rule holds citations with spaces between them, the most specific first. A
// citation is a rule's id, and may go on with conditions that a case must meet: khr.mul_add.wrap[entry=s*|u*].
namespace coopcheck {

struct Citation {
  std::string_view id;
  std::string_view conditions;  // Without the brackets.

  [[nodiscard]] bool covers(const Params& params) const { return meets(params, conditions); }
};
std::vector<Citation> citations_of(const Family& family);

// In the family's order, and each once. An id that the table lacks is left out; a test refuses those.
using Rules = std::vector<const Rule*>;
Rules rules_of(const Family& family, const Params& params);
Rules rules_of(const Case& test);
// Gives a result that has its name and parameters all else that reports need to know of its case.
void describe_case(Result& result, const Family& family);

// "khr.load.address (SPV_KHR_cooperative_matrix, Cooperative Matrix Layout)"
std::string id_and_place(const Rule& rule);
// One line for a failure: that of the first rule, and the ids of the others.
std::string cited(const Rules& rules);

// The families that have a citation of `rule`, by name. A family comes once for each such citation.
struct CitingFamily {
  std::string_view name;
  std::string_view conditions;
};
std::vector<CitingFamily> families_citing(const Rule& rule);

}  // namespace coopcheck
