#pragma once

#include <map>
#include <string>
#include <vector>

#include "framework/model/device/shape.hpp"

// Finds out how a device computes a float multiply-add, from its answers to crafted sums. docs/judging.md lists the
// aspects.
namespace coopcheck {

// One element of a multiply-add, c + Σ a[k]·b[k], as the bits of the entry's types.
struct Probe {
  std::vector<uint64_t> a;
  std::vector<uint64_t> b;
  uint64_t c = 0;

  auto operator<=>(const Probe&) const = default;
};

// Every probe that `fingerprint` may ask about, since a dispatch cannot choose the next by the answer to the last.
std::vector<Probe> fingerprint_probes(const Entry& entry);

// Each aspect in words, from the device's result for each probe.
std::map<std::string, std::string> fingerprint(const Entry& entry, const std::map<Probe, double>& results);

}  // namespace coopcheck
