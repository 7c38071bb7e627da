#pragma once

#include "cli/fuzz/shrink.hpp"

namespace coopcheck::generator {

// What a failure needs, as far as its reduced program tells.
struct Cause {
  std::string symptom;
  // It stays long however it is reduced, and goes away if its numbers come from elsewhere. Then only their source is a
  // clue: the rest is whatever brings the compiler into the wrong state.
  bool is_long = false;
  std::set<std::string> constructs;

  bool operator==(const Cause&) const = default;
};

// It runs the program again with each source of run-time values replaced, to learn whether that source matters.
Cause cause_of(const NamedProgram& reduced, const std::string& symptom, const StillFails& still_fails);

// Of a program that has not been reduced, which may have any cause that covers this.
Cause widest_cause(const Program& program, const std::string& symptom);

// Whether `other` has all that `cause` needs.
bool covers(const Cause& cause, const Cause& other);

// "cause: mismatch | short | array, global".
std::string line_of(const Cause& cause);
// Nothing if the line is about something else. Throws UsageError, naming `place`, if it is damaged.
std::optional<Cause> cause_in(std::string_view line, const std::string& place);

}  // namespace coopcheck::generator
