#pragma once

#include <variant>
#include <vector>

#include "reference/driver/engine/program.hpp"

// All that the correct driver knows of planted faults. The faults themselves are in faults/.
namespace coopcheck::driver {

struct Coordinate;
struct DecodeCall;
struct DecodedPart;
struct Decoder;
struct Dense;
struct Product;
struct Reduction;
struct Site;
struct Tensor;
struct TensorElement;
struct Transfer;

template <class... Plans>
using ChangeOfOne = std::variant<void (*)(Plans&)...>;

struct Fault {
  Trait trait;
  // Asked of each SPIR-V instruction, just after it was decoded.
  bool (*strikes)(const Site&);
  // A change of the Site is made at once. A change of a Dense is made to the result, if that is a matrix, and else to
  // the operand. The others are made whenever the instruction has such a plan.
  ChangeOfOne<Site, Geometry, Dense, Transfer, Product, Reduction, Coordinate, Tensor, TensorElement, DecodeCall,
              DecodedPart>
      change;
};

const std::vector<const Fault*>& engine_faults();
std::vector<const Fault*> faults_of(const Behaviour& behaviour);

// The current SPIR-V instruction became the instructions from `first` on.
void plant_faults(Decoder& decoder, uint32_t first);

// Before any instruction is decoded. The Site is the entry point.
void plant_geometry_faults(Decoder& decoder, Program& program);

template <class Plan>
void tamper(const Instruction& instruction, Plan& plan) {
  if (instruction.fault == nullptr) return;
  if (const auto* change = std::get_if<void (*)(Plan&)>(&instruction.fault->change)) (*change)(plan);
}

}  // namespace coopcheck::driver
