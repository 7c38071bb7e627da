#pragma once

// What a driver must give for a shader that has no oracle, from the bounds that the interpreter carried.

#include <set>

#include "cli/check/interpreter.hpp"

namespace coopcheck {

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

// Of one buffer that is written.
struct Judged {
  std::string buffer;
  std::set<Component> types;
  size_t written = 0;
  size_t judged = 0;
  std::map<std::string_view, size_t> left_out;  // By the reason, in words.
  double median_bound = 0;                      // Half its width, over the root mean square of the judged elements.

  [[nodiscard]] bool is_too_little() const { return 2 * judged < written; }
  [[nodiscard]] std::string in_words() const;
};

// Gives the floats this room in place of their own bounds.
void apply(const Tolerance& tolerance, Elements& elements);
// Makes `elements` allow what `other` does too.
void widen(Elements& elements, const Elements& other);
// With each infinity as an exact value, if there is one.
std::optional<Elements> with_infinities(Elements elements);
// Whether some result lies within both.
bool overlap(const Elements& one, const Elements& other);

// Gives the buffers checks for these elements, in place of their own. With `ignores_the_rest`, other bytes may change.
void expect(const Elements& elements, bool ignores_the_rest, Dispatch& dispatch);
// `plain` is what an ordinary run leaves. It shows the stores that the bounds lost track of.
std::vector<Judged> coverage_of(const Elements& elements, const Dispatch& dispatch, const Contents& plain,
                                driver::Open lost_track);

}  // namespace coopcheck
