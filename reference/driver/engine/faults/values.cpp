// Faults of matrices as values: constants, variables, aggregates, calls, phis and components.
#include <algorithm>

#include "reference/driver/engine/faults/site.hpp"

namespace coopcheck::driver {
namespace {

using S = const Site&;

bool gives_matrices(S s, Op op) { return s.is(op) && holds_matrix(s.decoder.result_type()); }
bool stores_matrices(S s) { return s.is(Op::OpStore) && holds_matrix(s.operand(1)); }

bool is_null_matrix(S s, uint32_t id) {
  return id < s.decoder.values.size() && s.decoder.values[id].constant && s.definition(id).op == Op::OpConstantNull &&
         s.decoder.type_of(id).kind == Kind::matrix;
}

bool uses_null_matrix(S s) {
  return std::ranges::any_of(s.source.operands, [&](uint32_t id) { return is_null_matrix(s, id); });
}

void soil_null_matrices(Site& s) {
  for (const uint32_t id : s.source.operands) {
    if (is_null_matrix(s, id))
      s.decoder.program.constants[s.decoder.slot(id)] = low_bits(s.decoder.type_of(id).bits - 2);
  }
}

bool initializes_matrices(S s, Storage storage) {
  return s.is(Op::OpVariable) && s.source.size() > 1 && static_cast<Storage>(s.source[0]) == storage &&
         holds_matrix(*s.decoder.result_type().element);
}

void zero_variable(Site& s) { s.decoder.emit_fill(s.last().result, 0, s.last().count); }

// The kind of the object that an access chain with a run-time index starts at.
bool indexes(S s, Kind kind) {
  if (!s.is(Op::OpAccessChain) || s.code().empty() || s.last().indices.empty()) return false;
  const Type& start = *s.decoder.value(s.source[0]).pointee;
  return start.kind == kind && holds_matrix(start);
}

void run_take_from_first_lane(Subgroup& s, const Instruction& i) { s.fill(i.result, s.at(i.result)[s.first_lane()]); }

// The matrix that an OpLoad takes one component of.
const Type* matrix_read_from(S s) {
  if (!s.is(Op::OpLoad) || s.definition(s.source[0]).op != Op::OpAccessChain) return nullptr;
  const Type* start = s.decoder.value(s.definition(s.source[0])[0]).pointee;
  return start->kind == Kind::matrix ? start : nullptr;
}

bool takes_another_phi(S s) {
  for (size_t at = 0; at < s.source.size(); at += 2) {
    if (s.definition(s.source[at]).op == Op::OpPhi) return true;
  }
  return false;
}

constexpr auto value_table = std::to_array<Fault>({
    {{"null_matrix_not_zero", "khr", "OpConstantNull of a matrix type leaves one component not zero"},
     uses_null_matrix,
     soil_null_matrices},
    {{"local_initializer_ignored", "khr", "A Function variable of matrices starts as zero, whatever its initializer"},
     [](S s) { return initializes_matrices(s, Storage::Function); },
     zero_variable},
    {{"private_initializer_ignored", "khr", "A Private variable of matrices starts as zero, whatever its initializer"},
     [](S s) { return initializes_matrices(s, Storage::Private); },
     zero_variable},
    {{"constant_extract_is_zero", "khr", "OpCompositeExtract from constant matrices gives zero"},
     [](S s) {
       return s.is(Op::OpCompositeExtract) && holds_matrix(s.operand(0)) && s.decoder.value(s.source[0]).constant;
     },
     zero_result},
    {{"constant_operand_loses_column", "khr", "A multiply loses the last column of an A matrix that is a constant"},
     [](S s) { return s.multiplies() && s.origin(s.source[0]).op == Op::OpConstantComposite; },
     in_a<lose_last_column>},
    {{"fill_cut_to_32_bits", "khr", "A 64-bit matrix that is made from a scalar gets only its low word"},
     [](S s) { return s.gives(Op::OpCompositeConstruct) && s.bits() == 64; },
     [](Site& s) { s.adjust_result(Op::OpBitwiseAnd, UINT32_MAX); }},
    {{"by_value_argument_cut", "khr", "A matrix that is passed by value loses its last component"},
     [](S s) {
       return s.is(Op::OpFunctionCall) && std::ranges::any_of(s.source.from(1), [&](uint32_t id) {
                return s.decoder.type_of(id).kind == Kind::matrix;
              });
     },
     spoil_copies},
    {{"returned_aggregate_cut", "khr", "A returned array or structure of matrices loses its last component"},
     [](S s) { return s.is(Op::OpReturnValue) && s.operand(0).kind != Kind::matrix && holds_matrix(s.operand(0)); },
     spoil_copies},
    {{"array_index_ignored", "khr", "A run-time index into a local array of matrices always gives the first"},
     [](S s) { return indexes(s, Kind::array) && s.operand(0).storage == Storage::Function; },
     [](Site& s) { s.last().indices[0].stride = 0; }},
    {{"member_array_stride_short", "khr", "Matrices in an array within a structure overlap by one component"},
     [](S s) { return indexes(s, Kind::structure) && s.last().indices[0].stride > 1; },
     [](Site& s) { --s.last().indices[0].stride; }},
    {{"private_store_cut", "khr", "A store of a matrix to a Private variable loses its last component"},
     [](S s) { return stores_matrices(s) && s.operand(0).storage == Storage::Private; },
     spoil_copies},
    {{"copy_memory_cut", "khr", "OpCopyMemory of matrices loses the last component"},
     [](S s) { return s.is(Op::OpCopyMemory) && holds_matrix(*s.operand(0).element); },
     spoil_copies},
    {{"select_takes_first", "khr", "OpSelect of an array or structure of matrices always takes the first operand"},
     [](S s) { return gives_matrices(s, Op::OpSelect); },
     [](Site& s) { s.last().c = s.last().b; }},
    {{"insert_changes_operand", "khr", "OpCompositeInsert into matrices changes its operand too"},
     [](S s) { return gives_matrices(s, Op::OpCompositeInsert) && !s.decoder.value(s.source[1]).constant; },
     [](Site& s) {
       s.decoder.emit_copy(s.decoder.slot(s.source[1]), s.decoder.slot(s.source.id), s.operand(1).slots);
     }},
    {{"phi_of_phi_cut", "khr", "A matrix that goes from one phi to another loses its last component"},
     [](S s) { return gives_matrices(s, Op::OpPhi) && takes_another_phi(s); },
     spoil_copies},
    {{"component_index_taken_as_uniform", "khr", "All invocations use the first one's index of a component"},
     [](S s) { return indexes(s, Kind::matrix); },
     [](Site& s) { s.decoder.emit({.run = run_take_from_first_lane, .result = s.last().result}); }},
    {{"component_read_drops_low_bit", "khr", "Reading a component of a 16-bit integer matrix clears its lowest bit"},
     [](S s) {
       const Type* matrix = matrix_read_from(s);
       return matrix != nullptr && matrix->bits == 16 && is_integer(matrix->component);
     },
     [](Site& s) { s.adjust_result(Op::OpBitwiseAnd, ~Cell{1}); }},
    {{"length_counts_words", "khr", "The length of an e5m2 matrix counts 32-bit words, not components"},
     [](S s) { return s.is(Op::OpCooperativeMatrixLengthKHR) && s.operand(0).component == Component::e5m2; },
     [](Site& s) { s.last().literal /= 4; }},
});

}  // namespace

std::span<const Fault> value_faults() { return value_table; }

}  // namespace coopcheck::driver
