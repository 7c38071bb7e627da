#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace coopcheck {

// What a path through a construct does: a variant of the operation, or a store of the matrix.
enum class Event : uint8_t { step0, step1, show };

struct Construct {
  std::string_view name;
  std::string_view glsl;
  void (*trace)(uint32_t path, std::vector<Event>& events);
};

std::span<const Construct> control_flow_constructs();

}  // namespace coopcheck
