#pragma once

#include <stdexcept>

#include "cases/generated/program.hpp"
#include "framework/model/expected.hpp"

// The operations on matrices. Each works out bounds that hold for any input, and the elements too if its operands have
// them. All numbers are whole, so the unit of the structure limits is 1.
namespace coopcheck::generator {

// The program would do something undefined, or give a result that cannot be judged.
struct Invalid : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void require(bool holds, const char* problem);

struct Value {
  MatrixType type;
  double peak = 0;   // No element's magnitude is greater, nor the sum of the magnitudes of its terms.
  double error = 0;  // How far a device may be off, since a float multiply-add need not be exact.
  std::optional<Matrix> elements;
};

// The greatest magnitude in the input's matrices of `type`.
double input_peak(const MatrixType& type);

Value constant(const MatrixType& type, uint32_t number, bool with_elements);
// Of `add` to `scale`. `negate` ignores y, and `divide` and `scale` take a constant.
Value combined(Operator op, const Value& x, const Value& y);
// A negative product wraps to the top of an unsigned sum. The plain recipe draws as if it did not; see `is_sound`.
Value multiplied(const Entry& entry, const Value& a, const Value& b, const Value& c, bool heeds_wrap = true);
Value converted_to(const MatrixType& type, const Value& x);
// The same elements, or their transpose, as another type.
Value moved_to(const MatrixType& type, const Value& x, bool transposes);
Value reduced(const MatrixType& type, const Value& x, Reduction reduction, bool maximum);
// The first rows and columns of the elements.
Value corner_of(const Value& x, uint32_t rows, uint32_t columns);
// What Action::per_element adds.
Value position_pattern(const MatrixType& type, uint32_t shift, bool with_elements);

// What a device may store for a value that has elements.
Expected expectation(const Value& x);

}  // namespace coopcheck::generator
