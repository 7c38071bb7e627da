#include "framework/runner/catalog.hpp"

#include <algorithm>

#include "framework/model/errors.hpp"

namespace coopcheck {

Catalog::Catalog(const Capabilities& device) : device_(&device) {
  for (const Family* family : all_families()) shelves_.try_emplace(family);
}

Case Catalog::case_named(const std::string& name) {
  if (const Family* const family = family_named(family_of(name))) {
    Shelf& shelf = shelves_.at(family);
    std::call_once(shelf.filled, [&] {
      shelf.cases = family->cases(*device_);
      shelf.cases.shrink_to_fit();
      std::ranges::sort(shelf.cases, {}, &Case::name);
    });
    const auto found = std::ranges::lower_bound(shelf.cases, name, {}, &Case::name);
    if (found != shelf.cases.end() && found->name == name) return *found;
  }
  if (std::optional<Case> unsampled = coopcheck::case_named(*device_, name)) return std::move(*unsampled);
  throw UsageError("a worker does not know the case " + name);
}

}  // namespace coopcheck
