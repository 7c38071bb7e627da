#pragma once

// Private to rules.cpp and the files that hold its tables.

#include <vector>

#include "framework/model/rules.hpp"

namespace coopcheck {

// Its rules get its extension, and its features beside their own.
struct RuleTable {
  std::string_view extension;
  FeatureSet needs;
  std::span<const Rule> rules;
};

constexpr Rule policy(Rule rule) {
  rule.is_policy = true;
  return rule;
}

constexpr Rule untested(Rule rule, std::string_view reason) {
  rule.untested = reason;
  return rule;
}

std::vector<RuleTable> khr_rules();
std::vector<RuleTable> nv2_rules();
std::vector<RuleTable> other_rules();

}  // namespace coopcheck
