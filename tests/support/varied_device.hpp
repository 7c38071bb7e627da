#pragma once

#include "tests/support/devices.hpp"

namespace coopcheck::generator {

inline constexpr Entry half_entry{16, 16, 16, Component::f16, Component::f16, Component::f16, Component::f16};

// It has every kind of entry that programs are written for, and one that they are not.
inline Capabilities varied_device() {
  using enum Component;
  return device_with({half_entry,
                      {16, 16, 16, f16, f16, f32, f32},
                      {16, 8, 8, f16, f16, f32, f32},
                      {8, 8, 16, f16, f16, f32, f32},
                      {16, 16, 16, bf16, bf16, f32, f32},
                      {16, 16, 16, bf16, bf16, bf16, bf16},
                      {16, 16, 32, e4m3, e5m2, f16, f16},
                      {16, 16, 32, s8, u8, s32, s32, true},
                      {16, 16, 16, u8, u8, u32, u32},
                      {16, 16, 16, s8, s8, s16, s16},
                      {8, 8, 4, f64, f64, f64, f64}});
}

}  // namespace coopcheck::generator
