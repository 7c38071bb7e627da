#pragma once

#include "framework/model/device/shape.hpp"
#include "framework/model/expected.hpp"
#include "framework/model/number_format.hpp"

// The oracles for a·b + c. docs/judging.md explains the two kinds of float bound.
namespace coopcheck {

// a·b + c over real numbers, where the inputs may be known only within intervals.
struct Product {
  Reals value;
  Reals uncertainty;  // How far the true value may lie from `value`, given the width of the inputs.
  Reals magnitude;    // S = |c| + Σ|a·b|
  Reals terms;        // K = the number of non-zero products, plus one
};

Product multiply_add(const Bounds& a, const Bounds& b, const Bounds& c);
Product multiply_add(const Matrix& a, const Matrix& b, const Matrix& c);

// Of a float entry's two accumulator types, the one with fewer fraction bits.
Component narrowest_accumulator(const Entry& entry);

// For data made of whole multiples of `unit`, a power of two: an error of half a unit fails. Inexact inputs may take up
// to half of that allowance. `stored` is the type in memory.
Expected structure_bound(const Product& product, Component accumulator, Component stored, double unit);

// For dense data: an error beyond 3·K·2^-p·S warns when p is the accumulator's, and fails when p is at most 10.
Expected precision_bound(const Product& product, const Entry& entry, Component stored);

// An integer entry's exact result, wrapped or saturated as the entry says. The sizes need not be the entry's.
// Throws SuiteError if a saturating product could overflow in some order of summation, which is undefined.
Matrix integer_multiply_add(const Entry& entry, const Matrix& a, const Matrix& b, const Matrix& c);

}  // namespace coopcheck
