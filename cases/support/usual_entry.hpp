#pragma once

#include <cstdlib>
#include <tuple>

#include "cases/support/sampler.hpp"

// For families whose pipelines are too costly to try on every entry.
namespace coopcheck {

struct TieredEntry {
  Entry entry;
  Tier tier = Tier::full;
};

// The entry that an application would choose, which may be in the quick tier, and `others` more for the full tier. The
// usual entry has operands of the type `operand`, a 32-bit accumulator and 16×16 results, or comes nearest to that.
inline std::vector<TieredEntry> usual_and_others(const Cases& cases, const std::string& salt,
                                                 std::vector<Entry> entries, size_t others,
                                                 Component operand = Component::f16) {
  if (entries.empty()) return {};
  const auto usual = std::ranges::max_element(entries, {}, [&](const Entry& entry) {
    return std::tuple(entry.scope == Scope::subgroup, entry.a == operand, entry.b == operand,
                      bytes_of(entry.result) == 4, entry.c == entry.result, !entry.saturating,
                      -std::abs(static_cast<int64_t>(entry.c_type().elements()) - 256), entry.k);
  });
  std::vector<TieredEntry> chosen{{*usual, Tier::quick}};
  entries.erase(usual);
  if (!sampled(cases, others > 0)) return chosen;
  for (const Entry& entry : some_of(cases, salt, entries, others)) chosen.push_back({entry});
  return chosen;
}

}  // namespace coopcheck
