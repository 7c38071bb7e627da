#pragma once

#include "cases/generated/print.hpp"

namespace coopcheck::generator {

std::string_view layout_name(Layout layout);
std::string_view barrier_of(bool workgroup);

// Collects the lines of a shader, its declarations, and the values that it takes from outside.
class Writer {
 public:
  void line(std::string_view code);
  // Puts it at the top of the shader, once.
  void declare(const std::string& declaration);
  void declare_buffer(uint32_t binding, std::string_view element, std::string_view array);

  // Offsets and strides are printed in multiples of `unit` bytes.
  std::string scalar(const Scalar& x, uint32_t unit = 1, std::string_view subgroup = "gl_SubgroupID");
  // Of an array.
  std::string length(uint32_t value, Source source);

  [[nodiscard]] Listing listing() const;

  size_t indent = 0;
  uint32_t loops = 0;  // Around the next line. Their counters are i1, i2 and so on.

 private:
  bool has_room(Source source, uint32_t value);
  // A specialization constant that is given this value, and has another by default.
  std::string given(uint32_t value);
  std::string given_flag(bool value);
  std::string derived(Source source, uint32_t value);

  std::map<Source, std::set<uint32_t>> values_;
  std::set<uint32_t> given_;
  std::set<bool> flags_;
  std::vector<std::string> declarations_;
  std::string text_;
};

}  // namespace coopcheck::generator
