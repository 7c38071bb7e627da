#include "framework/shader/idioms.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "framework/model/errors.hpp"
#include "framework/shader/value_flow.hpp"

namespace coopcheck::parsed {
namespace {

struct Construct {
  bool is_loop = false;
  uint32_t merge = 0;
  uint32_t continue_target = 0;
};
using Nest = std::vector<Construct>;  // The outermost is first.

// What is left of a nest at the block `label`, which may end some of it.
Nest nest_at(Nest nest, uint32_t label) {
  for (size_t i = 0; i < nest.size(); ++i) {
    if (nest[i].merge == label)
      nest.resize(i);
    else if (nest[i].continue_target == label)
      nest.resize(i + 1);
  }
  return nest;
}

std::string nest_in_words(const Nest& nest) {
  constexpr size_t innermost = 3;
  std::string words;
  for (const Construct& each : nest | std::views::reverse | std::views::take(innermost))
    words += each.is_loop ? " in a loop" : " in a branch";
  return words.empty() ? " in straight code" : words;
}

// One that exists only for matrices, unlike an addition.
bool is_matrix_instruction(Op op) {
  using enum Op;
  constexpr std::array all{
      OpCooperativeMatrixLoadKHR,      OpCooperativeMatrixStoreKHR,      OpCooperativeMatrixMulAddKHR,
      OpCooperativeMatrixLoadTensorNV, OpCooperativeMatrixStoreTensorNV, OpCooperativeMatrixReduceNV,
      OpCooperativeMatrixConvertNV,    OpCooperativeMatrixTransposeNV,   OpCooperativeMatrixPerElementOpNV};
  return std::ranges::count(all, op) > 0;
}

class IdiomFinder {
 public:
  explicit IdiomFinder(const Spirv& words) : module_(words), flow_(module_) {}

  std::set<Idiom> run() && {
    const auto reads = [&](const Instruction& x) { return flow_.reads_component(x) != 0; };
    const bool reads_components = std::ranges::any_of(module_.code(), reads);
    for (const Instruction& x : module_.code()) {
      if (x.op == Op::OpFunction) nestings(x);
      if (module_.is_matrix_operation(x)) flows(x), operands(x);
      component_access(x);
      if (reads_components && !flow_.passes_on(x)) component_uses(x);
    }
    return std::move(found_);
  }

 private:
  void note(Idiom::Kind kind, std::string words) { found_.insert({kind, std::move(words)}); }

  [[nodiscard]] std::string name(const Instruction& x) const {
    if (flow_.reads_component(x) != 0) return "a component read";
    if (flow_.writes_component(x) != 0) return "a component write";
    if (x.op == Op::OpExtInst) return fmt::format("OpExtInst {}", x[1]);
    if (x.op != Op::OpLoad && x.op != Op::OpStore) return OpToString(x.op);
    return fmt::format("{} {}", OpToString(x.op), StorageClassToString(module_.storage_of(x[0])));
  }

  void note_makers(Idiom::Kind kind, const std::string& what, uint32_t id) {
    for (const Instruction* maker : flow_.makers(id)) note(kind, fmt::format("{} from {}", what, name(*maker)));
  }

  void flows(const Instruction& taker) {
    constexpr std::array<std::string_view, 3> uses{"an A", "a B", "an accumulator"};
    for (const size_t i : taker.inputs) {
      if (!module_.is_matrix(module_.definition(taker[i]).type)) continue;
      const Instruction& use = module_.definition(module_.type_of(taker[i])[4]);
      const bool has_value = use.op == Op::OpConstant || use.op == Op::OpSpecConstant;
      note_makers(Idiom::Kind::flow, fmt::format("{} takes {}", name(taker), uses.at(has_value ? use[0] : 0)),
                  taker[i]);
      const auto is_write = [&](const Instruction* x) { return flow_.writes_component(*x) != 0; };
      const auto is_whole = [&](const Instruction* x) { return !is_write(x) && x->op != Op::OpUndef; };
      const std::vector<const Instruction*> makers = flow_.makers(taker[i]);
      if (std::ranges::any_of(makers, is_write) && std::ranges::none_of(makers, is_whole))
        note(Idiom::Kind::component, "a matrix is never written whole");
    }
  }

  void operands(const Instruction& x) {
    if (x.op == Op::OpCompositeConstruct) note_makers(Idiom::Kind::operand, "a fill value", x[0]);
    const std::optional<size_t> layout = layout_position(x);
    if (!layout) return;
    const std::string_view access = x.op == Op::OpCooperativeMatrixLoadKHR ? "a load" : "a store";
    note_makers(Idiom::Kind::operand, fmt::format("{}'s layout", access), x[*layout]);
    if (x.operands.size() > *layout + 1)
      note_makers(Idiom::Kind::operand, fmt::format("{}'s stride", access), x[*layout + 1]);
    const Instruction& pointer = module_.definition(x[0]);
    if (!is_chain(pointer.op)) return;
    note_makers(Idiom::Kind::operand,
                fmt::format("{}'s offset into {}", access, StorageClassToString(module_.storage_of(x[0]))),
                pointer.operands.back());
  }

  void component_access(const Instruction& x) {
    const bool writes = flow_.writes_component(x) != 0;
    if (!writes && flow_.reads_component(x) == 0) return;
    const bool has_pointer = x.op == Op::OpLoad || x.op == Op::OpStore;
    const std::optional<uint32_t> index =
        has_pointer ? module_.literal(module_.definition(x[0]).operands.back()) : x.operands.back();
    note(Idiom::Kind::component,
         fmt::format("{} at {}", name(x), !index ? "a computed index" : (*index == 0 ? "index 0" : "a literal index")));
    if (writes) note_makers(Idiom::Kind::component, name(x), x[has_pointer ? 1 : 0]);
  }

  void component_uses(const Instruction& taker) {
    if (flow_.writes_component(taker) != 0) return;  // That is an idiom of the write.
    for (const size_t i : taker.inputs) {
      if (module_.definition(taker[i]).type == 0) continue;
      const auto is_read = [&](const Instruction* x) { return flow_.reads_component(*x) != 0; };
      if (std::ranges::any_of(flow_.makers(taker[i]), is_read))
        note(Idiom::Kind::component, "a component read into " + name(taker));
    }
  }

  // By the branches, since an optimizer may leave blocks in any order.
  void nestings(const Instruction& function) {
    const std::vector<Instruction>& code = module_.code();
    size_t first = &function - code.data() + 1;
    while (code.at(first).op == Op::OpFunctionParameter) ++first;
    std::vector<std::pair<size_t, Nest>> pending{{first, {}}};
    std::set<uint32_t> seen;
    while (!pending.empty() && code[first].op == Op::OpLabel) {
      auto [at, nest] = std::move(pending.back());
      pending.pop_back();
      size_t end = at + 1;
      while (code.at(end).op != Op::OpLabel && code[end].op != Op::OpFunctionEnd) ++end;
      const Instruction& merge = code[end - 2];
      if (merge.op == Op::OpLoopMerge) nest.push_back({true, merge[0], merge[1]});
      for (; at < end; ++at) {
        if (is_matrix_instruction(code[at].op)) note(Idiom::Kind::nesting, name(code[at]) + nest_in_words(nest));
      }
      if (merge.op == Op::OpSelectionMerge) nest.push_back({false, merge[0]});
      const Instruction& branch = code[end - 1];
      for (const size_t i : branch.inputs) {
        const Instruction& target = module_.definition(branch[i]);
        if (target.op == Op::OpLabel && seen.insert(target.id).second)
          pending.emplace_back(&target - code.data(), nest_at(nest, target.id));
      }
    }
  }

  Module module_;
  ValueFlow flow_;
  std::set<Idiom> found_;
};

}  // namespace
}  // namespace coopcheck::parsed

std::set<coopcheck::Idiom> coopcheck::idioms_of(const Spirv& module) {
  try {
    return parsed::IdiomFinder(module).run();
  } catch (const std::out_of_range&) {
    throw SuiteError("it is no valid SPIR-V module");
  }
}
