#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/device/capabilities.hpp"

// What the specifications demand of a driver. Families cite these by id; see citation.hpp.
namespace coopcheck {

// What a device must multiply for a rule to concern it.
enum class Multiplies : uint8_t { anything, floats, integers, saturating };
std::string_view name_of(Multiplies multiplies);

struct Rule {
  std::string_view id;
  std::string_view place;  // The document, and the section or instruction in it.
  std::string_view text;
  FeatureSet needs;  // The rule binds only a device that has these, and the extension.
  Multiplies multiplies = Multiplies::anything;
  bool is_policy = false;      // coopcheck demands it, where `place` leaves the matter open.
  std::string_view untested;   // Why no family cites it. Empty if one does.
  std::string_view extension;  // The Vulkan extension that it belongs to.
};

// The rules of one extension stand together.
std::span<const Rule> all_rules();
// Null if there is no such rule.
const Rule* rule_named(std::string_view id);
bool applies_to(const Rule& rule, const Capabilities& device);

// What a run's record keeps of the rules, so that a later release reports it alike.
struct RuleList {
  struct Row {
    std::string id;
    std::string extension;
    std::string text;
    std::string untested;               // As in Rule.
    std::vector<std::string> families;  // Those that cite it.

    bool operator==(const Row&) const = default;
  };
  std::vector<std::string> extensions;  // Those that get a verdict, advertised or not.
  std::vector<Row> rules;               // Those that apply to the device.

  bool operator==(const RuleList&) const = default;
};
RuleList rule_list_for(const Capabilities& device);

}  // namespace coopcheck
