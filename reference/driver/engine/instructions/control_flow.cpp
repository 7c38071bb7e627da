// Functions, blocks and branches.
#include <algorithm>

#include "reference/driver/engine/bounds/bounds.hpp"
#include "reference/driver/engine/decoder.hpp"
#include "reference/driver/engine/fault.hpp"

namespace coopcheck::driver {
namespace {

void go_to(Subgroup& s, uint32_t target) {
  if (s.waiting.size() == s.floor || target < s.waiting.back().target) {
    s.next = target;
  } else {
    s.park(target, s.active);
    s.resume_earliest();
  }
}

// In all three, `list` holds the targets.
void run_branch(Subgroup& s, const Instruction& i) { go_to(s, i.list[0]); }

void run_conditional(Subgroup& s, const Instruction& i) {
  s.require_defined(i.a, "the condition");
  const Cell* condition = s.at(i.a);
  const Mask both = s.doubtful_in(i.a);
  if (both == 0 && s.is_uniform(i.a)) return go_to(s, i.list[condition[s.first_lane()] != 0 ? 0 : 1]);
  if (both != 0) fork(s, i.a);
  Mask taken = 0;
  s.each_slowly([&](uint32_t lane) { taken |= condition[lane] != 0 ? lane_bit(lane) : 0; });
  s.park(i.list[0], taken | both);
  s.park(i.list[1], (s.active & ~taken) | both);
  s.resume_earliest();
}

// The default comes first. The value of each other case is the stride of an entry in `indices`.
void run_switch(Subgroup& s, const Instruction& i) {
  s.require_defined(i.a, "the selector");
  s.require_exact(i.a);
  s.each_slowly([&](uint32_t lane) {
    const auto match = std::ranges::find(i.indices, s.at(i.a)[lane], &Index::stride);
    s.park(i.list[match == i.indices.end() ? 0 : match - i.indices.begin() + 1], lane_bit(lane));
  });
  s.resume_earliest();
}

void run_call(Subgroup& s, const Instruction& i) { s.enter(s.machine->program.functions[i.literal]); }

// It ends every function, so all lanes of the call have gathered at it.
void run_leave(Subgroup& s, const Instruction& /*unused*/) {
  s.next = s.frames.back().return_to;
  s.floor = s.frames.back().floor;
  s.frames.pop_back();
}

void run_halt(Subgroup& s, const Instruction& /*unused*/) { s.running = false; }

void run_unreachable(Subgroup& /*unused*/, const Instruction& /*unused*/) {
  violate("coopcheck-unreachable", "an invocation reached it");
}

void decode_call(Decoder& d, const Source& source) {
  const uint32_t number = d.function(source[0]);
  const Function& callee = d.program.functions[number];
  d.callees[d.current_function].calls.insert(number);
  for (size_t k = 0; k < callee.parameters.size(); ++k) {
    const auto& [type, slot] = callee.parameters[k];
    d.require_whole_scope(*type);
    d.emit_copy(slot, d.slot(source[k + 1]), type->slots);
  }
  d.emit({.run = run_call, .literal = number});
  d.require_whole_scope(*callee.result.type);
  d.emit_copy(d.define(), callee.result.slot, callee.result.type->slots);
}

class FunctionDecoder {
 public:
  explicit FunctionDecoder(Decoder& decoder) : d_(decoder) {}

  void decode() {
    const std::vector<Source>& all = d_.module.sources;
    const Source* source = &d_.module.definition(d_.callees[d_.current_function].id);
    uint32_t first_label = 0;
    for (Block* block = nullptr; source->op != Op::OpFunctionEnd; ++source) {
      if (source == &all.back()) violate(rule::invalid_module, "a function has no end");
      if (source->op == Op::OpLabel) {
        block = &(blocks_[source->id] = {.sources = {source + 1, 0}});
        if (first_label == 0) first_label = source->id;
      } else if (block != nullptr) {
        block->sources = {block->sources.data(), source + 1};
      }
    }
    visit(first_label);
    d_.program.functions[d_.current_function].entry = here();
    std::ranges::reverse(finished_);
    for (const uint32_t label : finished_) decode_block(label);

    d_.current = source;
    blocks_[exit_label].start = here();
    d_.emit({.run = run_leave});
    for (const uint32_t branch : branches_) {
      for (uint32_t& target : d_.program.code[branch].list) target = blocks_.at(target).start;
    }
  }

 private:
  static constexpr uint32_t exit_label = 0;
  struct Block {
    std::span<const Source> sources;
    uint32_t start = 0;
    bool seen = false;
  };

  [[nodiscard]] uint32_t here() const { return static_cast<uint32_t>(d_.program.code.size()); }

  [[nodiscard]] size_t words_of_case(const Source& branch) const {
    return d_.type_of(d_.module.definition(branch[0]).type_id).bits > 32 ? 2 : 1;
  }

  [[nodiscard]] std::vector<uint32_t> targets_of(const Source& last) const {
    if (last.op == Op::OpBranch) return {last[0]};
    if (last.op == Op::OpBranchConditional) return {last[1], last[2]};
    if (last.op != Op::OpSwitch) return {};
    std::vector<uint32_t> targets{last[1]};
    const size_t words = words_of_case(last);
    for (size_t at = 2 + words; at < last.size(); at += words + 1) targets.push_back(last[at]);
    return targets;
  }

  // Blocks are laid out in the reverse of the order in which this finishes them. Going to the merge block and the
  // continue target first puts them after the body of their construct.
  void visit(uint32_t label) {
    Block& block = blocks_[label];
    if (block.sources.empty()) violate(rule::invalid_module, "%{} is no block of this function", label);
    if (std::exchange(block.seen, true)) return;
    if (block.sources.size() > 1) {
      const Source& merge = block.sources[block.sources.size() - 2];
      if (merge.op == Op::OpSelectionMerge || merge.op == Op::OpLoopMerge) visit(merge[0]);
      if (merge.op == Op::OpLoopMerge) visit(merge[1]);
    }
    std::vector<uint32_t> targets = targets_of(block.sources.back());
    if (!d_.program.style.else_first) std::ranges::reverse(targets);
    for (const uint32_t target : targets) visit(target);
    finished_.push_back(label);
  }

  // A phi's value waits here between the branch and the phi, so that phis can read each other's old values.
  Slot inbox_of(const Source& phi) {
    const auto [entry, is_new] = inboxes_.try_emplace(phi.id);
    if (is_new) entry->second = d_.allocate(d_.type_of(phi.type_id).slots);
    return entry->second;
  }

  void feed_phis(uint32_t from, uint32_t to) {
    for (const Source& phi : blocks_.at(to).sources) {
      if (phi.op != Op::OpPhi) break;
      for (size_t at = 0; at < phi.size(); at += 2) {
        if (phi[at + 1] == from) d_.emit_copy(inbox_of(phi), d_.slot(phi[at]), d_.type_of(phi.type_id).slots);
      }
    }
  }

  void emit_branch(Instruction branch) {
    branches_.push_back(here());
    d_.emit(std::move(branch));
  }

  void decode_branch(uint32_t label, const Source& source, Handler handler) {
    Instruction branch{.run = handler, .list = targets_of(source)};
    for (const uint32_t target : branch.list) feed_phis(label, target);
    if (source.op != Op::OpBranch) branch.a = d_.slot(source[0]);
    if (source.op == Op::OpSwitch) {
      const size_t words = words_of_case(source);
      for (size_t at = 2; at < source.size(); at += words + 1) {
        const Cell value = source[at] | (words == 2 ? Cell{source[at + 1]} << 32U : 0);
        branch.indices.push_back({.stride = value & low_bits(d_.type_of(source[0]).bits)});
      }
    }
    emit_branch(std::move(branch));
  }

  void decode_instruction(uint32_t label, const Source& source) {
    switch (source.op) {
      case Op::OpSelectionMerge: break;
      case Op::OpLoopMerge: loop_ends_.push_back(source[0]); break;
      case Op::OpPhi:
        d_.require_whole_scope(d_.result_type());
        d_.emit_copy(d_.define(), inbox_of(source), d_.result_type().slots);
        break;
      case Op::OpBranch: decode_branch(label, source, run_branch); break;
      case Op::OpBranchConditional: decode_branch(label, source, run_conditional); break;
      case Op::OpSwitch: decode_branch(label, source, run_switch); break;
      case Op::OpReturnValue: {
        const auto [type, slot] = d_.program.functions[d_.current_function].result;
        d_.require_whole_scope(*type);
        d_.emit_copy(slot, d_.slot(source[0]), type->slots);
        [[fallthrough]];
      }
      case Op::OpReturn: emit_branch({.run = run_branch, .list = {exit_label}}); break;
      case Op::OpUnreachable: d_.emit({.run = run_unreachable}); break;
      case Op::OpFunctionCall: decode_call(d_, source); break;
      default: d_.decode(source);
    }
  }

  void decode_block(uint32_t label) {
    Block& block = blocks_.at(label);
    block.start = here();
    std::erase(loop_ends_, label);
    d_.loop_depth = static_cast<uint32_t>(loop_ends_.size());
    for (const Source& source : block.sources) {
      d_.current = &source;
      const uint32_t first = here();
      decode_instruction(label, source);
      plant_faults(d_, first);
    }
  }

  Decoder& d_;
  std::map<uint32_t, Block> blocks_;
  std::map<uint32_t, Slot> inboxes_;
  std::vector<uint32_t> finished_;
  std::vector<uint32_t> branches_;
  std::vector<uint32_t> loop_ends_;
};

void check_callees(Decoder& d, uint32_t number, bool in_callback, size_t depth) {
  const Callee& callee = d.callees[number];
  if (depth > d.callees.size()) violate(rule::invalid_module, "a function calls itself");
  if (in_callback && callee.tangled != nullptr) {
    d.current = callee.tangled;
    violate(rule::tangled_callback, "it involves other invocations, but a callback reaches it");
  }
  for (const uint32_t called : callee.calls) check_callees(d, called, in_callback, depth + 1);
}

}  // namespace

void decode_functions(Decoder& decoder) {
  Decoder& d = decoder;
  d.folding = false;
  d.current = &d.module.definition(d.module.entry_function);
  const uint32_t entry = d.function(d.module.entry_function);
  d.emit({.run = run_halt});
  for (const Source& source : d.module.sources) {
    if (source.op == Op::OpFunction) break;
    if (source.op != Op::OpVariable || static_cast<Storage>(source[0]) != Storage::Private) continue;
    d.current = &source;
    const auto first = static_cast<uint32_t>(d.program.code.size());
    initialize_register_variable(d, source);
    plant_faults(d, first);
  }
  d.emit({.run = run_call, .literal = entry});
  d.emit({.run = run_halt});
  for (; d.current_function < d.callees.size(); ++d.current_function) FunctionDecoder(d).decode();
  d.current = nullptr;
  for (uint32_t number = 0; number < d.callees.size(); ++number) {
    if (number == entry || d.callees[number].is_callback) check_callees(d, number, number != entry, 0);
  }
}

}  // namespace coopcheck::driver
