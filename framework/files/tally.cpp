#include "framework/files/tally.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "framework/files/json.hpp"

namespace coopcheck {
namespace {

constexpr std::array<std::pair<const char*, uint64_t Tally::*>, 10> counts{{
    {"passed", &Tally::passed},
    {"compiled", &Tally::compiled},
    {"disputed", &Tally::disputed},
    {"warnings", &Tally::warnings},
    {"failed", &Tally::failed},
    {"known_failures", &Tally::known_failures},
    {"unsupported", &Tally::unsupported},
    {"skipped", &Tally::skipped},
    {"errors", &Tally::errors},
    {"unexpected", &Tally::unexpected},
}};

}  // namespace

void Tally::add(const Result& result) {
  switch (result.verdict.status) {
    case Status::pass:
      ++passed;
      if (!result.verdict.warning.empty()) ++warnings;
      break;
    case Status::fail: ++(result.expected ? known_failures : failed); break;
    case Status::unsupported: ++unsupported; break;
    case Status::skipped: ++skipped; break;
    case Status::error: ++errors; break;
    case Status::compiled: ++compiled; break;
    case Status::disputed: ++disputed; break;
  }
  if (is_unexpected(result)) ++unexpected;
}

void Tally::add(const Tally& other) {
  for (const auto& [key, count] : counts) this->*count += other.*count;
}

Json json_of(const Tally& tally) {
  Json json;
  for (const auto& [key, count] : counts) json[key] = tally.*count;
  return json;
}

Tally tally_from(const JsonValue& json) {
  Tally tally;
  for (const auto& [key, count] : counts) tally.*count = json[key].uint64();
  return tally;
}

}  // namespace coopcheck
