#include "cli/score/valid_mutants.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

namespace coopcheck {
namespace {

using driver::Aspect;
using driver::Circumstances;
using driver::Flow;
using driver::MatrixSource;
using driver::MatrixStorage;
using driver::NumberSource;
using driver::Operation;

// An advertised matrix type. A flexible one stands for its multiples too.
struct Offered {
  MatrixType type;
  bool flexible;
  bool is_product;  // A multiply gives it.
};

bool can_be_equal(uint32_t x, bool x_grows, uint32_t y, bool y_grows, uint32_t largest) {
  const uint32_t common = std::lcm(x, y);
  return x == y || ((x_grows || common == x) && (y_grows || common == y) && common <= largest);
}

// The opcodes that convert between two component types. The signedness of a type binds only an unsigned result.
std::vector<Operation> conversions(Component from, Component to) {
  using enum Operation;
  if (from == to) return {};
  if (is_float(to)) return is_float(from) ? std::vector{f_convert} : std::vector{s_to_f, u_to_f};
  if (is_float(from)) return is_signed_integer(to) ? std::vector{f_to_s} : std::vector{f_to_s, f_to_u};
  if (bytes_of(from) == bytes_of(to)) return {bitcast};
  return is_signed_integer(to) ? std::vector{s_convert} : std::vector{s_convert, u_convert};
}

std::vector<Operation> arithmetic(Component type) {
  using enum Operation;
  if (!has_arithmetic(type)) return {};
  if (is_float(type)) return {f_add, f_sub, f_mul, f_div, f_negate, times_scalar};
  std::vector operations{i_add, i_sub, i_mul, s_div, s_negate, times_scalar};
  if (!is_signed_integer(type)) operations.push_back(u_div);
  return operations;
}

// Lists circumstances in which any choice of one value for each aspect is valid.
class Enumerator {
 public:
  explicit Enumerator(const Capabilities& device) : device_(&device) {
    add_entries(distinct_entries(device), false);
    if (device.has(Feature::nv2_flexible_dimensions)) add_entries(distinct_flexible_entries(device), true);
  }

  std::set<Circumstances> all() && {
    for (const Entry& entry : entries_) add_multiply(entry);
    for (const Offered& from : types_) {
      add_transfers(from);
      add_own_operations(from);
      for (const Offered& to : types_) add_conversions(from, to);
    }
    return std::move(found_);
  }

 private:
  void add_entries(const std::vector<Entry>& entries, bool flexible) {
    for (const Entry& entry : entries) {
      if (entry.scope == Scope::workgroup && !device_->has(Feature::nv2_workgroup_scope)) continue;
      entries_.push_back(entry);
      for (const MatrixType& type : {entry.a_type(), entry.b_type(), entry.c_type()})
        types_.push_back({type, flexible, false});
      types_.push_back({entry.result_type(), flexible, true});
    }
  }

  [[nodiscard]] bool share_a_shape(const Offered& x, const Offered& y, bool transposed = false) const {
    const uint32_t largest = device_->limits.flexible_dimensions_max_dimension;
    const MatrixType& other = y.type;
    return x.type.scope == other.scope && x.type.invocations == other.invocations &&
           can_be_equal(x.type.rows, x.flexible, transposed ? other.columns : other.rows, y.flexible, largest) &&
           can_be_equal(x.type.columns, x.flexible, transposed ? other.rows : other.columns, y.flexible, largest);
  }

  static Circumstances anywhere(Operation operation, Scope scope) {
    using enum Flow;
    return Circumstances{operation}
        .add(Aspect::scope, scope)
        .add(Aspect::flow, straight, branch, loop, switch_case, function);
  }

  static Circumstances giving(Operation operation, const MatrixType& type) {
    return anywhere(operation, type.scope).add(Aspect::type, type.component).add(Aspect::use, type.use);
  }

  static Circumstances with_numbers(Circumstances given) {
    using enum NumberSource;
    return given.add(Aspect::number, constant, specialization, push, uniform, storage, built_in);
  }

  static Circumstances with_operand(Circumstances given, bool is_product) {
    given.add(Aspect::operand, MatrixSource::loaded, MatrixSource::constant, MatrixSource::computed);
    return is_product ? given.add(Aspect::operand, MatrixSource::multiplied) : given;
  }

  void add_multiply(const Entry& entry) {
    const bool c_is_product = std::ranges::any_of(
        types_, [&](const Offered& offered) { return offered.is_product && offered.type == entry.c_type(); });
    found_.insert(with_operand(anywhere(Operation::mul_add, entry.scope), c_is_product)
                      .add(Aspect::type, entry.a, entry.b, entry.c, entry.result));
  }

  void add_transfers(const Offered& offered) {
    const auto transfer = [&](Operation operation) {
      Circumstances given = with_numbers(giving(operation, offered.type));
      if (device_->has(Feature::buffer_device_address)) given.add(Aspect::storage, MatrixStorage::address);
      return given.add(Aspect::storage, MatrixStorage::buffer, MatrixStorage::shared);
    };
    const auto by_lines = [&](Operation operation) {
      return transfer(operation).add(Aspect::layout, Layout::row_major, Layout::column_major);
    };
    found_.insert(by_lines(Operation::load));
    found_.insert(with_operand(by_lines(Operation::store), offered.is_product));
    if (!device_->has(Feature::nv2_tensor_addressing)) return;
    found_.insert(transfer(Operation::load_tensor));
    found_.insert(with_operand(transfer(Operation::store_tensor), offered.is_product));
  }

  void add(Operation operation, const Offered& from, const Offered& to) {
    found_.insert(with_operand(giving(operation, to.type), from.is_product));
  }

  void add_own_operations(const Offered& offered) {
    found_.insert(with_numbers(giving(Operation::construct, offered.type)));
    std::vector<Operation> operations = arithmetic(offered.type.component);
    operations.insert(operations.end(), {Operation::extract, Operation::insert});
    if (device_->has(Feature::nv2_per_element_operations)) operations.push_back(Operation::per_element);
    if (device_->has(Feature::nv2_reductions) && offered.type.use == Use::accumulator)
      operations.push_back(Operation::reduce);
    for (const Operation operation : operations) add(operation, offered, offered);
  }

  void add_conversions(const Offered& from, const Offered& to) {
    const std::vector<Operation> opcodes = conversions(from.type.component, to.type.component);
    if (from.type.use == to.type.use) {
      if (!share_a_shape(from, to)) return;
      for (const Operation operation : opcodes) add(operation, from, to);
    } else if (from.type.use == Use::accumulator && device_->has(Feature::nv2_conversions)) {
      // A bitcast cannot change the use.
      if (std::ranges::count(opcodes, Operation::bitcast) > 0) return;
      if (share_a_shape(from, to)) add(Operation::convert_use, from, to);
      // A transpose has no opcode to say how an integer is converted, so no result would be the right one.
      const bool is_defined = opcodes.empty() || opcodes.front() == Operation::f_convert;
      if (to.type.use == Use::b && is_defined && share_a_shape(from, to, true)) add(Operation::transpose, from, to);
    }
  }

  const Capabilities* device_;
  std::vector<Entry> entries_;
  std::vector<Offered> types_;
  std::set<Circumstances> found_;
};

void extend(const Circumstances& given, Mutant& mutant, size_t first_aspect, size_t room,
            const std::function<void(const Mutant&)>& visit) {
  visit(mutant);
  for (size_t aspect = first_aspect; room > 0 && aspect < driver::aspect_count; ++aspect) {
    for (unsigned left = given.values.at(aspect); left != 0; left &= left - 1) {
      mutant.values.at(aspect) = 1U << static_cast<unsigned>(std::countr_zero(left));
      extend(given, mutant, aspect + 1, room - 1, visit);
    }
    mutant.values.at(aspect) = 0;
  }
}

std::string condition_in_words(Aspect aspect, size_t value) {
  const auto named = [&](std::string key, const std::vector<std::string_view>& names) {
    return key.append("=").append(names.at(value));
  };
  switch (aspect) {
    case Aspect::type: return std::string("type=").append(name_of(static_cast<Component>(value)));
    case Aspect::use: return std::string("use=").append(name_of(static_cast<Use>(value)));
    case Aspect::scope: return static_cast<Scope>(value) == Scope::workgroup ? "scope=workgroup" : "scope=subgroup";
    case Aspect::layout: return std::string("layout=").append(name_of(static_cast<Layout>(value)));
    case Aspect::storage: return named("storage", {"buffer", "address", "shared"});
    case Aspect::number:
      return named("number", {"constant", "specialization", "push", "uniform", "storage", "built_in"});
    case Aspect::operand: return named("operand", {"loaded", "constant", "computed", "multiplied"});
    default: return named("flow", {"straight", "branch", "loop", "switch", "function"});
  }
}

}  // namespace

size_t conditions_of(const Mutant& mutant) { return driver::aspect_count - std::ranges::count(mutant.values, 0); }

std::string_view name_of(Operation operation) {
  // In the order of Operation.
  constexpr auto names = std::to_array<std::string_view>(
      {"load",    "store",  "mul_add", "f_add",       "f_sub",       "f_mul",     "f_div",        "f_negate",
       "i_add",   "i_sub",  "i_mul",   "s_div",       "u_div",       "s_negate",  "times_scalar", "f_to_u",
       "f_to_s",  "s_to_f", "u_to_f",  "u_convert",   "s_convert",   "f_convert", "bitcast",      "construct",
       "extract", "insert", "reduce",  "per_element", "convert_use", "transpose", "load_tensor",  "store_tensor"});
  static_assert(names.size() == static_cast<size_t>(Operation::store_tensor) + 1);
  return names.at(static_cast<size_t>(operation));
}

std::string conditions_in_words(const Mutant& mutant) {
  std::string text;
  for (size_t aspect = 0; aspect < driver::aspect_count; ++aspect) {
    if (mutant.values.at(aspect) == 0) continue;
    if (!text.empty()) text += ' ';
    text += condition_in_words(static_cast<Aspect>(aspect), std::countr_zero(mutant.values.at(aspect)));
  }
  return text;
}

void for_each_mutant(const Circumstances& circumstances, size_t most, const std::function<void(const Mutant&)>& visit) {
  Mutant mutant{circumstances.operation};
  extend(circumstances, mutant, 0, most, visit);
}

std::vector<Mutant> valid_mutants(const Capabilities& device, size_t most_conditions) {
  std::set<Mutant> mutants;
  for (const Circumstances& circumstances : Enumerator(device).all())
    for_each_mutant(circumstances, most_conditions, [&](const Mutant& mutant) { mutants.insert(mutant); });
  return {mutants.begin(), mutants.end()};
}

}  // namespace coopcheck
