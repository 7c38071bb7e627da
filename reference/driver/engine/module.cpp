#include "reference/driver/engine/module.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace coopcheck::driver {
namespace {

constexpr size_t header_words = 5;
constexpr uint32_t largest_bound = 0x3fffff;

bool is_for_debugging(Op op) {
  switch (op) {
    case Op::OpNop:
    case Op::OpSource:
    case Op::OpSourceContinued:
    case Op::OpSourceExtension:
    case Op::OpName:
    case Op::OpMemberName:
    case Op::OpString:
    case Op::OpLine:
    case Op::OpNoLine:
    case Op::OpModuleProcessed:
    case Op::OpDecorateString:
    case Op::OpMemberDecorateString: return true;
    default: return false;
  }
}

Source read_instruction(std::span<const uint32_t> words, size_t at) {
  const uint32_t length = words[at] >> spv::WordCountShift;
  Source source{.op = static_cast<Op>(words[at] & spv::OpCodeMask), .word = static_cast<uint32_t>(at)};
  if (length == 0 || at + length > words.size()) violate(rule::invalid_module, "word {} has a wrong length", at);
  source.operands = words.subspan(at + 1, length - 1);
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(source.op, &has_result, &has_type);
  size_t taken = 0;
  if (has_type) source.type_id = source[taken++];
  if (has_result) source.id = source[taken++];
  if (has_result && source.id == 0) violate(rule::invalid_module, "word {} defines %0", at);
  source.operands = source.from(taken);
  return source;
}

}  // namespace

std::string name_of(Op op) {
  const std::string name = spv::OpToString(op);
  return name == "Unknown" ? fmt::format("opcode {}", fmt::underlying(op)) : name;
}

std::string name_of(spv::Capability capability) {
  return fmt::format("{} ({})", spv::CapabilityToString(capability), fmt::underlying(capability));
}

std::string describe(Op op, uint32_t id, uint32_t word) {
  return fmt::format("{}{} at word {}", name_of(op), id == 0 ? "" : fmt::format(" %{}", id), word);
}

std::string_view Source::text(size_t index) const {
  const std::string_view all(reinterpret_cast<const char*>(from(index).data()), from(index).size_bytes());
  return all.substr(0, all.find('\0'));
}

Module::Module(std::span<const uint32_t> words, std::string_view entry_point) {
  if (words.size() < header_words || words[0] != spv::MagicNumber || words[3] > largest_bound) {
    violate(rule::invalid_module, "this is no SPIR-V module");
  }
  minor_version = words[1] >> 8U & 0xffU;
  for (size_t at = header_words; at < words.size(); at += words[at] >> spv::WordCountShift) {
    const Source source = read_instruction(words, at);
    if (source.id >= words[3]) violate(rule::invalid_module, "%{} exceeds the bound", source.id);
    bound = std::max(bound, source.id + 1);
    definitions_.resize(bound, whole);
    if (definitions_[source.id] != whole) violate(rule::invalid_module, "%{} is defined twice", source.id);
    if (!is_for_debugging(source.op)) note(source, entry_point);
  }
  if (entry_function == 0) {
    violate("VUID-VkPipelineShaderStageCreateInfo-pName-00707", "no compute entry point is named '{}'", entry_point);
  }
}

void Module::note(const Source& source, std::string_view entry_point) {
  switch (source.op) {
    case Op::OpCapability: capabilities.insert(static_cast<spv::Capability>(source[0])); break;
    case Op::OpEntryPoint:
      if (static_cast<spv::ExecutionModel>(source[0]) == spv::ExecutionModel::GLCompute &&
          source.text(2) == entry_point) {
        entry_function = source[1];
      }
      break;
    case Op::OpExecutionMode:
    case Op::OpExecutionModeId:
      if (source[0] == entry_function) modes_.push_back(source);
      break;
    case Op::OpDecorate:
    case Op::OpDecorateId:
      decorations_[{source[0], whole, static_cast<spv::Decoration>(source[1])}] = source.size() > 2 ? source[2] : 0;
      break;
    case Op::OpMemberDecorate:
      decorations_[{source[0], source[1], static_cast<spv::Decoration>(source[2])}] = source.size() > 3 ? source[3] : 0;
      break;
    case Op::OpExtension: extensions.insert(source.text(0)); break;
    case Op::OpMemoryModel:
      has_vulkan_model = static_cast<spv::MemoryModel>(source[1]) == spv::MemoryModel::Vulkan;
      break;
    default:
      if (source.id != 0) definitions_[source.id] = static_cast<uint32_t>(sources.size());
      sources.push_back(source);
  }
}

std::optional<uint32_t> Module::decoration(uint32_t id, spv::Decoration name, uint32_t member) const {
  const auto found = decorations_.find({id, member, name});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

const Source* Module::execution_mode(spv::ExecutionMode mode) const {
  for (const Source& source : modes_) {
    if (static_cast<spv::ExecutionMode>(source[1]) == mode) return &source;
  }
  return nullptr;
}

bool Module::declares(FloatControl control, uint32_t bits) const {
  return std::ranges::any_of(
      modes_, [&](const Source& mode) { return mode[1] == info_of(control).execution_mode && mode[2] == bits; });
}

const Source& Module::definition(uint32_t id) const {
  if (id >= bound || definitions_[id] == whole) violate(rule::invalid_module, "%{} is not defined", id);
  return sources[definitions_[id]];
}

}  // namespace coopcheck::driver
