#pragma once

#include "reference/driver/engine/module.hpp"
#include "reference/driver/engine/mutants.hpp"

namespace coopcheck::driver {

// Where the values of a module come from, and what control flow lies around its instructions. It relies on blocks
// being in structured order. Where a value may have several sources, it names none.
class Provenance {
 public:
  explicit Provenance(const Module& module);

  [[nodiscard]] Flow flow_around(const Source& source) const;
  // Constants may take part in computing a number from its source.
  [[nodiscard]] std::optional<NumberSource> source_of_number(uint32_t id, int depth = 0) const;
  [[nodiscard]] std::optional<MatrixSource> source_of_matrix(uint32_t id) const;
  // Of the matrix that `pointer` leads to when `at` runs.
  [[nodiscard]] std::optional<MatrixSource> source_of_variable(uint32_t pointer, const Source& at) const;

 private:
  struct Construct {
    const Source* first;
    const Source* end;
    Flow flow;
    [[nodiscard]] bool holds(const Source* source) const { return first <= source && source < end; }
  };

  [[nodiscard]] const Source& root_of(uint32_t pointer) const;
  [[nodiscard]] const Construct* innermost(const Source& source) const;
  [[nodiscard]] const Source* function_of(const Source& source) const;
  [[nodiscard]] const Source* only_call_of(const Source* function) const;
  [[nodiscard]] bool reaches_alone(const Source& write, const Source& at, uint32_t variable) const;
  [[nodiscard]] const Source* assignment_to(uint32_t pointer, const Source& at) const;
  [[nodiscard]] std::optional<NumberSource> source_of_load(const Source& load, int depth) const;

  const Module* module_;
  std::vector<Construct> constructs_;  // A construct comes after those around it.
  std::vector<const Source*> functions_;
  std::map<uint32_t, std::vector<const Source*>> writes_;  // By variable. A call writes what it gets a pointer to.
  std::map<uint32_t, std::vector<const Source*>> calls_;   // By callee.
};

}  // namespace coopcheck::driver
