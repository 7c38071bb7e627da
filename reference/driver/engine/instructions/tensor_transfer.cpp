// OpCooperativeMatrixLoadTensorNV, with its decode functions, and OpCooperativeMatrixStoreTensorNV.
// In both, a is the pointer, b the layout, c the matrix, and `count` the slot of the view. operand_types holds the
// pointee, the layout and the view. `list` holds the decode functions, the scalar one first.
#include <algorithm>

#include "reference/driver/engine/fault.hpp"
#include "reference/driver/engine/instructions/matrix.hpp"
#include "reference/driver/engine/instructions/tensor.hpp"

namespace coopcheck::driver {
namespace {

using Operands = spv::TensorAddressingOperandsMask;

constexpr uint32_t base_alignment = 16;

Tensor plan_tensor(Team team, const Instruction& i, const MatrixMemory& memory) {
  if (memory.address() % base_alignment != 0) {
    violate(rule::tensor_addressing, "its pointer (at byte {}) is not aligned to 16 bytes", memory.offset);
  }
  Tensor tensor = read_tensor(team, *i.operand_types[1], i.b, i.operand_types[2], i.count);
  tensor.matrix_columns = i.type->matrix.columns;
  tensor.stores = i.op == Op::OpCooperativeMatrixStoreTensorNV;
  tamper(i, tensor);
  return tensor;
}

// Calls visit(element, where it lies) for the elements that are not clipped.
template <class Visit>
void for_each_element(const Instruction& i, const Tensor& tensor, Visit visit) {
  const MatrixType& type = i.type->matrix;
  for (uint32_t row = 0; row < type.rows; ++row) {
    for (uint32_t column = 0; column < type.columns; ++column) {
      TensorElement place = locate(tensor, row, column);
      tamper(i, place);
      if (place.fate != Fate::clipped) visit(row * type.columns + column, place);
    }
  }
}

// Gathers the elements that need decoding, chooses a function for each, and makes the calls a subgroup at a time.
class Decoding {
 public:
  Decoding(Subgroup& caller, const Instruction& instruction, const Tensor& tensor, const MatrixMemory& memory)
      : s_(caller),
        i_(instruction),
        program_(caller.machine->program),
        tensor_(tensor),
        base_(memory.address()),
        last_axis_(tensor.rank - 1),
        width_(i_.list.size() > 1 ? program_.functions[i_.list[1]].result.type->slots : 1),
        group_of_(i_.type->matrix.elements(), none) {
    if (!memory.region.addressable) {
      violate("VUID-RuntimeSpirv-PhysicalStorageBuffer64-11819", "its buffer lacks the usage SHADER_DEVICE_ADDRESS");
    }
    if (tensor.layout.block[last_axis_] % width_ != 0) {
      violate("VUID-RuntimeSpirv-OpCooperativeMatrixLoadTensorNV-12429",
              "the last block size, {}, is no multiple of the vector's {}", tensor.layout.block[last_axis_], width_);
    }
  }

  // An element shares a vector call only with the one to its left or above it.
  void add(uint32_t element, const Axes& at) {
    Axes start = at;
    start[last_axis_] -= at[last_axis_] % width_;
    uint32_t& group = group_of_[element];
    for (const uint32_t back : {1U, tensor_.matrix_columns}) {
      const uint32_t other = width_ > 1 && element >= back ? group_of_[element - back] : none;
      if (other != none && groups_[other].start == start) group = other;
    }
    if (group == none) {
      group = static_cast<uint32_t>(groups_.size());
      groups_.push_back({start});
    }
    groups_[group].components |= 1U << (at[last_axis_] % width_);
    wanted_.push_back({element, at});
  }

  void finish(Dense& matrix) {
    std::array<std::vector<Axes>, 2> calls;
    for (Wanted& wanted : wanted_) {
      Group& group = groups_[group_of_[wanted.element]];
      wanted.by_vector = width_ > 1 && takes_vector(wanted.element, group);
      if (!wanted.by_vector) {
        wanted.call = static_cast<uint32_t>(calls[0].size());
        calls[0].push_back(wanted.at);
        continue;
      }
      if (group.call == none) {
        group.call = static_cast<uint32_t>(calls[1].size());
        calls[1].push_back(group.start);
      }
      wanted.call = group.call;
    }
    const std::array results{call(0, calls[0]), call(1, calls[1])};
    for (const Wanted& wanted : wanted_) {
      const uint32_t width = wanted.by_vector ? width_ : 1;
      DecodedPart part{width, wanted.at[last_axis_] % width};
      tamper(i_, part);
      const Dense& from = results[static_cast<size_t>(wanted.by_vector)];
      const size_t at = size_t{wanted.call} * width + part.component % width;
      matrix.take(wanted.element, from, at);
    }
  }

 private:
  static constexpr uint32_t none = UINT32_MAX;
  struct Group {
    Axes start;
    uint32_t components = 0;  // A bit for each that some element wants.
    uint32_t call = none;
  };
  struct Wanted {
    uint32_t element;
    Axes at;
    bool by_vector = false;
    uint32_t call = none;
  };

  [[nodiscard]] bool takes_vector(uint32_t element, const Group& group) const {
    switch (program_.style.vector_decoding) {
      case VectorDecoding::always: return true;
      case VectorDecoding::never: return false;
      case VectorDecoding::sometimes: return element % 7 < 4;
      default: return group.components == low_bits(width_);
    }
  }

  void pass_arguments(const Function& function, uint32_t lane, const Axes& at) const {
    const uint32_t block_bytes = function.parameters[0].type->element->bytes;
    DecodeCall call{tensor_, function.result.type->slots, base_ + index_of(tensor_, at) * block_bytes, block_bytes};
    for (uint32_t axis = 0; axis < tensor_.rank; ++axis) {
      call.block[axis] = at[axis] / tensor_.layout.block[axis];
      call.in_block[axis] = at[axis] % tensor_.layout.block[axis];
    }
    tamper(i_, call);
    s_.at(function.parameters[0].slot)[lane] = call.address;
    for (uint32_t axis = 0; axis < tensor_.rank; ++axis) {
      s_.at(function.parameters[1].slot + axis)[lane] = call.block[axis];
      s_.at(function.parameters[2].slot + axis)[lane] = call.in_block[axis];
    }
  }

  // One row for each call.
  [[nodiscard]] Dense call(size_t which, const std::vector<Axes>& places) const {
    const uint32_t width = which == 0 ? 1 : width_;
    Dense results({.rows = static_cast<uint32_t>(places.size()), .columns = width});
    for (size_t first = 0; first < places.size(); first += s_.size) {
      const Function& function = program_.functions[i_.list[which]];
      const auto lanes = static_cast<uint32_t>(std::min<size_t>(s_.size, places.size() - first));
      for (const auto& [type, slot] : function.parameters) std::fill_n(s_.undefined + slot, type->slots, 0);
      for (uint32_t lane = 0; lane < lanes; ++lane) pass_arguments(function, lane, places[first + lane]);
      if (program_.style.repeat_callbacks) s_.call_back(function, lanes);
      s_.call_back(function, lanes);
      for (uint32_t k = 0; k < lanes * width; ++k) {
        const Slot slot = function.result.slot + k % width;
        results.take(first * width + k, s_, slot, k / width);
      }
    }
    return results;
  }

  Subgroup& s_;
  const Instruction& i_;
  const Program& program_;
  const Tensor& tensor_;
  Cell base_;
  uint32_t last_axis_;
  uint32_t width_;
  std::vector<uint32_t> group_of_;
  std::vector<Group> groups_;
  std::vector<Wanted> wanted_;
};

void load_tensor(Team team, const Instruction& i) {
  const MatrixMemory memory(team, i, false);
  const Tensor tensor = plan_tensor(team, i, memory);
  const uint32_t bytes = i.type->bits / 8;
  Dense matrix = tensor.view_rank != 0 ? gather(team, *i.type, i.c) : Dense(i.type->matrix);
  std::optional<Decoding> decoding;
  if (!i.list.empty()) decoding.emplace(team.back(), i, tensor, memory);
  for_each_element(i, tensor, [&](uint32_t element, const TensorElement& place) {
    if (place.fate == Fate::outside) {
      matrix.set(element, tensor.layout.clamp_value & low_bits(i.type->bits));
    } else if (decoding) {
      decoding->add(element, place.at);
    } else {
      memory.load(index_of(tensor, place.at) * bytes, bytes, matrix, element);
    }
  });
  if (decoding) decoding->finish(matrix);
  scatter(team, *i.type, i.result, matrix);
}

void store_tensor(Team team, const Instruction& i) {
  const MatrixMemory memory(team, i, false);
  const Tensor tensor = plan_tensor(team, i, memory);
  for (uint32_t axis = 0; axis < tensor.rank; ++axis) {
    if (tensor.layout.block[axis] != 1) violate(rule::tensor_addressing, "a store needs block sizes of 1");
  }
  const uint32_t bytes = i.type->bits / 8;
  const Dense matrix = gather(team, *i.type, i.c);
  std::vector<uint64_t> indices;
  for_each_element(i, tensor, [&](uint32_t element, const TensorElement& place) {
    if (place.fate == Fate::addressed)
      memory.store(indices.emplace_back(index_of(tensor, place.at)) * bytes, bytes, matrix, element);
  });
  if (!std::ranges::is_sorted(indices)) std::ranges::sort(indices);
  if (const auto twice = std::ranges::adjacent_find(indices); twice != indices.end()) {
    violate(rule::data_race, "it stores two elements at index {}", *twice);
  }
}

uint32_t decode_function(Decoder& d, uint32_t id, const Instruction& access, bool is_vector) {
  const uint32_t number = d.callback(id);
  const Function& function = d.program.functions[number];
  const std::vector<Parameter>& parameters = function.parameters;
  const uint32_t rank = access.operand_types[1]->length;
  const uint32_t width = function.result.type->slots;
  if (access.op == Op::OpCooperativeMatrixStoreTensorNV || access.storage == Storage::Workgroup) {
    violate(rule::tensor_addressing, "only a load from a buffer may have a decode function");
  }
  if (parameters.size() != 3 || parameters[0].type->storage != Storage::PhysicalStorageBuffer ||
      parameters[1].type->slots != rank || parameters[2].type->slots != rank ||
      function.result.type->component != access.type->component ||
      (is_vector ? width != 2 && width != 4 && width != 8 : width != 1)) {
    violate(rule::tensor_addressing, "decode function %{} has the wrong signature", id);
  }
  if (is_vector && access.list.empty())
    violate(rule::tensor_addressing, "a vector decoder needs a scalar one beside it");
  return number;
}

}  // namespace

bool decode_tensor_transfer(Decoder& decoder, const Source& source) {
  Decoder& d = decoder;
  const bool stores = source.op == Op::OpCooperativeMatrixStoreTensorNV;
  if (!stores && source.op != Op::OpCooperativeMatrixLoadTensorNV) return false;
  const Type& type = d.type_of(source[1]);
  Instruction access{.result = stores ? 0 : d.define(), .b = d.slot(source[2]), .c = d.slot(source[1]), .type = &type};
  access.together = stores ? store_tensor : load_tensor;
  access.op = source.op;
  size_t at = 3;
  describe_pointer(d, source[0], read_memory_operands(d, source, at), access);
  access.operand_types[1] = &d.type_of(source[2]);
  const uint32_t mask = source[at++];
  const auto has = [&](Operands bit) { return (mask & static_cast<uint32_t>(bit)) != 0; };
  if (has(Operands::TensorView)) {
    access.operand_types[2] = &d.type_of(source[at]);
    access.count = d.slot(source[at++]);
  }
  if (has(Operands::DecodeFunc)) access.list.push_back(decode_function(d, source[at++], access, false));
  if (has(Operands::DecodeVectorFunc)) access.list.push_back(decode_function(d, source[at], access, true));
  d.emit_together(type, std::move(access));
  return true;
}

}  // namespace coopcheck::driver
