// Finds the circumstances of each matrix instruction, and adds a step that can make it wrong in one element.
#include "reference/driver/engine/faults/provenance.hpp"
#include "reference/driver/engine/faults/site.hpp"

namespace coopcheck::driver {
namespace {

// An instruction that gives or stores a matrix, and which of its operands are the matrices that it works on.
struct MatrixOpcode {
  Op op;
  Operation operation;
  uint8_t first_matrix = 0;
  uint8_t matrices = 1;
};

constexpr std::array matrix_opcodes{MatrixOpcode{Op::OpCooperativeMatrixLoadKHR, Operation::load, 0, 0},
                                    MatrixOpcode{Op::OpCooperativeMatrixStoreKHR, Operation::store, 1},
                                    MatrixOpcode{Op::OpCooperativeMatrixMulAddKHR, Operation::mul_add, 0, 3},
                                    MatrixOpcode{Op::OpFAdd, Operation::f_add, 0, 2},
                                    MatrixOpcode{Op::OpFSub, Operation::f_sub, 0, 2},
                                    MatrixOpcode{Op::OpFMul, Operation::f_mul, 0, 2},
                                    MatrixOpcode{Op::OpFDiv, Operation::f_div, 0, 2},
                                    MatrixOpcode{Op::OpFNegate, Operation::f_negate},
                                    MatrixOpcode{Op::OpIAdd, Operation::i_add, 0, 2},
                                    MatrixOpcode{Op::OpISub, Operation::i_sub, 0, 2},
                                    MatrixOpcode{Op::OpIMul, Operation::i_mul, 0, 2},
                                    MatrixOpcode{Op::OpSDiv, Operation::s_div, 0, 2},
                                    MatrixOpcode{Op::OpUDiv, Operation::u_div, 0, 2},
                                    MatrixOpcode{Op::OpSNegate, Operation::s_negate},
                                    MatrixOpcode{Op::OpMatrixTimesScalar, Operation::times_scalar},
                                    MatrixOpcode{Op::OpConvertFToU, Operation::f_to_u},
                                    MatrixOpcode{Op::OpConvertFToS, Operation::f_to_s},
                                    MatrixOpcode{Op::OpConvertSToF, Operation::s_to_f},
                                    MatrixOpcode{Op::OpConvertUToF, Operation::u_to_f},
                                    MatrixOpcode{Op::OpUConvert, Operation::u_convert},
                                    MatrixOpcode{Op::OpSConvert, Operation::s_convert},
                                    MatrixOpcode{Op::OpFConvert, Operation::f_convert},
                                    MatrixOpcode{Op::OpBitcast, Operation::bitcast},
                                    MatrixOpcode{Op::OpCompositeConstruct, Operation::construct, 0, 0},
                                    MatrixOpcode{Op::OpCompositeConstructReplicateEXT, Operation::construct, 0, 0},
                                    MatrixOpcode{Op::OpCompositeInsert, Operation::insert, 1},
                                    MatrixOpcode{Op::OpCooperativeMatrixReduceEXT, Operation::reduce},
                                    MatrixOpcode{Op::OpCooperativeMatrixPerElementOpEXT, Operation::per_element},
                                    MatrixOpcode{Op::OpCooperativeMatrixConvertUseEXT, Operation::convert_use},
                                    MatrixOpcode{Op::OpCooperativeMatrixTransposeNV, Operation::transpose},
                                    MatrixOpcode{Op::OpCooperativeMatrixLoadTensorNV, Operation::load_tensor, 0, 0},
                                    MatrixOpcode{Op::OpCooperativeMatrixStoreTensorNV, Operation::store_tensor, 1}};

// An integer is off by one. A float loses a quarter, or half if a quarter could be its rounding.
Cell wrong(Component type, Cell cell) {
  if (is_integer(type)) return (cell + 1) & low_bits(bits_of(type));
  const double right = to_double(type, cell);
  const Cell less = from_double(type, right * (is_float8(type) ? 0.5 : 0.75));
  return less != cell && std::isfinite(right) ? less : from_double(type, 1);
}

// In both steps, `literal` is the number of the site.
void pass_matrix(Team team, const Instruction& i) {
  for (const Subgroup& s : team) s.copy(i.result, i.a, i.type->slots);
  if (!team[0].machine->bindings.goes_wrong(i.literal)) return;
  Dense matrix = gather(team, *i.type, i.a);
  matrix.cells.back() = wrong(matrix.component, matrix.cells.back());
  scatter(team, *i.type, i.result, matrix);
}

// b is the index of the component. The wrong one is the first of the scope's first invocation.
void pass_component(Subgroup& s, const Instruction& i) {
  s.copy(i.result, i.a, 1);
  const bool is_first = has_lane(s.active, 0) && (s.index == 0 || i.type->matrix.scope == Scope::subgroup);
  if (!is_first || s.at(i.b)[0] != 0 || !s.machine->bindings.goes_wrong(i.literal)) return;
  s.at(i.result)[0] = wrong(i.type->component, s.at(i.a)[0]);
}

class Mutator {
 public:
  Mutator(Site& site, const Provenance& provenance, std::vector<Circumstances>& sites)
      : site_(site), d_(site.decoder), source_(site.source), provenance_(provenance), sites_(sites) {}

  void mutate() {
    if (site_.is(Op::OpLoad) || site_.is(Op::OpStore)) return mutate_component_access();
    if (site_.is(Op::OpCompositeExtract)) return mutate_extraction();
    const auto* const opcode = std::ranges::find(matrix_opcodes, source_.op, &MatrixOpcode::op);
    if (opcode == matrix_opcodes.end()) return;
    const bool stores = opcode->operation == Operation::store || opcode->operation == Operation::store_tensor;
    if (!stores && !site_.gives_matrix()) return;
    const Type& type = stores ? site_.operand(1) : d_.result_type();
    describe(*opcode, type);
    Instruction step{.literal = sites_.size() - 1, .type = &type, .together = pass_matrix};
    if (!stores) {
      step.a = d_.slot(source_.id);
      step.result = d_.define();
      return d_.emit_together(type, std::move(step));
    }
    step.a = site_.last().c;
    step.result = site_.last().c = d_.allocate(type.slots);
    d_.emit_together(type, std::move(step));
    std::swap(d_.program.code.end()[-1], d_.program.code.end()[-2]);
  }

 private:
  void start(Operation operation, const Type& type) {
    const MatrixType& matrix = type.matrix;
    sites_.push_back({operation});
    add(Aspect::type, matrix.component);
    add(Aspect::scope, matrix.scope);
    add(Aspect::flow, provenance_.flow_around(source_));
    if (operation != Operation::mul_add) add(Aspect::use, matrix.use);
  }

  template <class Value>
  void add(Aspect aspect, Value value) {
    sites_.back().add(aspect, value);
  }
  template <class Value>
  void add(Aspect aspect, std::optional<Value> value) {
    if (value) add(aspect, *value);
  }

  [[nodiscard]] Operation operation_of(const MatrixOpcode& opcode, const Type& type) const {
    if (d_.module.decoration(source_.id, spv::Decoration::CooperativeMatrixTransposeEXT)) return Operation::transpose;
    const bool changes_use = site_.converts() && site_.operand(0).matrix.use != type.matrix.use;
    return changes_use ? Operation::convert_use : opcode.operation;
  }

  void describe(const MatrixOpcode& opcode, const Type& type) {
    const Operation operation = operation_of(opcode, type);
    start(operation, type);
    for (size_t k = opcode.first_matrix; k < opcode.first_matrix + opcode.matrices; ++k) {
      add(Aspect::operand, provenance_.source_of_matrix(source_[k]));
      if (operation == Operation::mul_add) add(Aspect::type, site_.operand(k).component);
    }
    if (operation == Operation::construct) add(Aspect::number, provenance_.source_of_number(source_[0]));
    if (operation == Operation::load_tensor || operation == Operation::store_tensor) describe_memory();
    if (operation != Operation::load && operation != Operation::store) return;
    describe_memory();
    if (site_.last().count <= static_cast<uint32_t>(Layout::column_major)) add(Aspect::layout, site_.last().count);
    add(Aspect::number, provenance_.source_of_number(source_[opcode.matrices + 2]));
  }

  void describe_memory() {
    const MatrixStorage in_buffer = site_.has(Storage::StorageBuffer) ? MatrixStorage::buffer : MatrixStorage::address;
    add(Aspect::storage, site_.has(Storage::Workgroup) ? MatrixStorage::shared : in_buffer);
    const Source& pointer = site_.definition(source_[0]);
    if (pointer.op == Op::OpAccessChain) add(Aspect::number, provenance_.source_of_number(pointer.operands.back()));
  }

  void pass(const Type& type, Slot from, Slot index, Slot to) {
    d_.emit({.run = pass_component, .result = to, .a = from, .b = index, .literal = sites_.size() - 1, .type = &type});
  }

  void mutate_extraction() {
    if (site_.operand(0).kind != Kind::matrix) return;
    start(Operation::extract, site_.operand(0));
    add(Aspect::operand, provenance_.source_of_matrix(source_[0]));
    const Slot right = d_.slot(source_.id);
    const Slot index = d_.literal(source_[1]);
    pass(site_.operand(0), right, index, d_.define());
  }

  // GLSL reaches a component through a pointer.
  void mutate_component_access() {
    const Source& chain = site_.definition(source_[0]);
    if (chain.op != Op::OpAccessChain || chain.size() != 2) return;
    const Type& type = *d_.value(chain[0]).pointee;
    if (type.kind != Kind::matrix) return;
    const bool inserts = site_.is(Op::OpStore);
    start(inserts ? Operation::insert : Operation::extract, type);
    add(Aspect::operand, provenance_.source_of_variable(chain[0], source_));
    const Slot right = d_.slot(inserts ? source_[1] : source_.id);
    const Slot passed = inserts ? d_.allocate(1) : d_.define();
    pass(type, right, d_.slot(chain[1]), passed);
    if (inserts) emit_store(d_, source_[0], passed);
  }

  Site& site_;
  Decoder& d_;
  const Source& source_;
  const Provenance& provenance_;
  std::vector<Circumstances>& sites_;
};

}  // namespace

Behaviour mutable_behaviour(std::vector<Circumstances>& sites) {
  const auto provenance = std::make_shared<std::optional<Provenance>>();
  return {.on_site = [provenance, &sites](Site& site) {
    if (!*provenance) provenance->emplace(site.decoder.module);
    Mutator(site, **provenance, sites).mutate();
  }};
}

}  // namespace coopcheck::driver
