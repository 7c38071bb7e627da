#pragma once

#include <volk.h>

#include <stdexcept>
#include <string>

#include "framework/model/device/vulkan_additions.hpp"
#include "framework/protocol/messages.hpp"

namespace coopcheck {

using protocol::Problem;

// It ends a request, and is its answer.
struct RequestFailed : std::runtime_error {
  RequestFailed(Problem kind, const std::string& message) : std::runtime_error(message), problem(kind) {}
  Problem problem;
};

// No driver can be reached, through no fault of its own.
struct CannotServe : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string result_name(VkResult result);
// Both throw RequestFailed.
void require_success(VkResult result, const char* call);
void require_valid(bool holds, const char* otherwise);

// Vulkan's two calls for a list. `list` takes a count and an array.
template <class Element, class List>
std::vector<Element> listed(const char* call, List list, const Element& blank = {}) {
  uint32_t count = 0;
  require_success(list(&count, static_cast<Element*>(nullptr)), call);
  if (count > most_entries) throw RequestFailed(Problem::failed, call + (" counted " + std::to_string(count)));
  // The spare elements keep a driver that writes too many from corrupting the heap.
  std::vector<Element> elements((2 * size_t{count}) + 1, blank);
  const uint32_t capacity = count;
  if (const VkResult result = list(&count, elements.data()); result != VK_INCOMPLETE) require_success(result, call);
  elements.resize(std::min(count, capacity));
  return elements;
}

// A driver's fixed-size strings need not end.
template <class Array>
std::string text_of(const Array& letters) {
  return {std::begin(letters), std::ranges::find(letters, '\0')};
}

}  // namespace coopcheck
