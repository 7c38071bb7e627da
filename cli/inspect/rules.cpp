#include <fmt/format.h>

#include <algorithm>

#include "cli/inspect/commands.hpp"
#include "framework/files/rules_file.hpp"
#include "framework/files/text.hpp"
#include "framework/model/cap.hpp"
#include "framework/model/citation.hpp"

namespace coopcheck {
namespace {

void print_wrapped(std::string_view text, size_t indent) {
  constexpr size_t width = 120;
  std::string line(indent - 1, ' ');
  for (const std::string_view word : split(text, ' ')) {
    if (line.size() + 1 + word.size() > width && !trimmed(line).empty()) {
      fmt::print("{}\n", line);
      line.assign(indent + 1, ' ');
    }
    line.append(" ").append(word);
  }
  fmt::print("{}\n", line);
}

// "(some)" marks a family of which only some cases check the rule.
std::string families_of(const Rule& rule) {
  std::vector<std::string> names;
  for (const auto& [name, conditions] : families_citing(rule)) {
    add_distinct(names, std::string(name) + (conditions.empty() ? "" : "(some)"));
  }
  std::string text;
  for (const std::string& name : names) text += " " + name;
  return text;
}

void print_rules() {
  std::string_view extension;
  size_t tested = 0;
  for (const Rule& rule : all_rules()) {
    if (rule.extension != extension) fmt::print("{}{}\n", extension.empty() ? "" : "\n", rule.extension);
    extension = rule.extension;
    fmt::print("  {}\n", id_and_place(rule));
    print_wrapped(rule.text, 4);
    const std::string families = families_of(rule);
    if (families.empty()) {
      print_wrapped(fmt::format("not tested: {}", rule.untested.empty() ? "No family cites it." : rule.untested), 4);
    } else {
      print_wrapped("families:" + families, 4);
      ++tested;
    }
  }
  fmt::print("\nFamilies test {} of {}.\n", tested, counted(all_rules().size(), "rule"));
}

void print_caps() {
  fmt::print("\nCaps, which narrow the cases\n");
  for (const Cap* cap : all_caps()) {
    std::string families(cap->families);
    std::ranges::replace(families, '|', ' ');
    print_wrapped(families == "*" ? "every family" : families, 2);
    print_wrapped(cap->limit(), 4);
    print_wrapped(fmt::format("why: {}", cap->reason), 4);
  }
}

}  // namespace

int rules_command(bool as_json) {
  if (as_json) {
    fmt::print("{}", rules_to_json());
  } else {
    print_rules();
    print_caps();
  }
  return exit_code::success;
}

}  // namespace coopcheck
