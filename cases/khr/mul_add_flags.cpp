#include "cases/support/assembly.hpp"
#include "cases/support/family.hpp"
#include "cases/support/multiply.hpp"

namespace coopcheck::khr_mul_add_flags {
namespace {

MatrixType with_other_signedness(MatrixType type) {
  type.component = integer_component(bytes_of(type.component), !is_signed_integer(type.component));
  return type;
}

// Only the instruction's flags say whether an operand is signed. Here the types say the opposite.
void enumerate(const Capabilities& device, Cases& cases) {
  for (const Entry& entry : distinct_entries(device)) {
    if (is_float(entry.result) || entry.k % 4 != 0 || entry.n % 4 != 0) continue;
    for (const std::string_view flipped : {"a", "b", "cr", "abcr"}) {
      const auto typed = [&](char operand, const MatrixType& type) {
        return flipped.find(operand) == std::string_view::npos ? type : with_other_signedness(type);
      };
      const Pipeline pipeline = assembly_pipeline(device, "khr/mul_add_flags.spvasm",
                                                  {{"A", typed('a', entry.a_type())},
                                                   {"B", typed('b', entry.b_type())},
                                                   {"C", typed('c', entry.c_type())},
                                                   {"R", typed('r', entry.result_type())}})
                                    .define("OPERANDS", mul_add_operands(entry));
      add_multiplies(cases.with({{"entry", entry}, {"flipped", "flipped_" + std::string(flipped)}}), pipeline, entry);
    }
  }
  cases.lacks("an integer entry");
}

const Family family{"khr.mul_add_flags", {.rule = "khr.mul_add.signedness", .role = Role::multiply}, enumerate};

}  // namespace
}  // namespace coopcheck::khr_mul_add_flags
