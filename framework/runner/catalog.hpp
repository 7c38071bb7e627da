#pragma once

#include <map>
#include <mutex>

#include "framework/model/family.hpp"

namespace coopcheck {

// Finds a device's cases by name. Threads share it, and each waits only for the family that it asks about.
class Catalog {
 public:
  explicit Catalog(const Capabilities& device);

  // Throws UsageError if there is none.
  Case case_named(const std::string& name);

 private:
  struct Shelf {
    std::once_flag filled;
    std::vector<Case> cases;  // Sorted by name.
  };

  const Capabilities* device_;
  std::map<const Family*, Shelf> shelves_;
};

}  // namespace coopcheck
