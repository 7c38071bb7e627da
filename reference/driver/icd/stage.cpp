#include "reference/driver/icd/stage.hpp"

#include <fmt/format.h>

#include <bit>

#include "reference/driver/engine/mutants.hpp"
#include "reference/driver/icd/objects.hpp"

namespace coopcheck::driver {
namespace {

void require_valid(VkDevice device, const StageOptions& options) {
  const Limits& limits = device->profile().limits;
  const bool controls_size = device->enabled.has(Feature::subgroup_size_control);
  require(!options.allow_varying_subgroup_size || controls_size, "VUID-VkPipelineShaderStageCreateInfo-flags-02784",
          "a varying subgroup size needs subgroupSizeControl");
  require(!options.require_full_subgroups || device->enabled.has(Feature::compute_full_subgroups),
          "VUID-VkPipelineShaderStageCreateInfo-flags-02785", "full subgroups need computeFullSubgroups");
  const uint32_t size = options.required_subgroup_size;
  if (size == 0) return;
  require(!options.allow_varying_subgroup_size, "VUID-VkPipelineShaderStageCreateInfo-pNext-02754",
          "a subgroup size is both required and allowed to vary");
  require(controls_size && device->profile().can_require_subgroup_size(),
          "VUID-VkPipelineShaderStageCreateInfo-pNext-02755",
          "a required subgroup size needs subgroupSizeControl, and compute among requiredSubgroupSizeStages");
  if (std::has_single_bit(size) && size >= limits.min_subgroup_size && size <= limits.max_subgroup_size) return;
  const int number = !std::has_single_bit(size) ? 2760 : size < limits.min_subgroup_size ? 2761 : 2762;
  throw Diagnosis(
      fmt::format("VUID-VkPipelineShaderStageRequiredSubgroupSizeCreateInfo-requiredSubgroupSize-{:05}", number),
      fmt::format("the required subgroup size {} is not a power of two from {} to {}", size, limits.min_subgroup_size,
                  limits.max_subgroup_size));
}

// A sequence is its length, then one word for each element.
template <class Sequence>
void append(std::vector<uint32_t>& words, const Sequence& sequence) {
  words.push_back(static_cast<uint32_t>(sequence.size()));
  for (const auto element : sequence) words.push_back(static_cast<uint32_t>(element));
}

// Reads zeros once the words run out.
class Reader {
 public:
  explicit Reader(std::span<const uint32_t> words) : rest_(words) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  uint32_t word() {
    if (done()) return 0;
    return std::exchange(rest_, rest_.subspan(1)).front();
  }

  template <class Sequence>
  void read(Sequence& sequence) {
    const size_t length = word();
    sequence.resize(std::min(length, rest_.size()));
    for (auto& element : sequence) element = static_cast<typename Sequence::value_type>(word());
  }

 private:
  std::span<const uint32_t> rest_;
};

}  // namespace

Stage stage_of(std::span<const uint32_t> spirv, const char* entry_point, const VkSpecializationInfo* specialization,
               const void* chain) {
  Stage stage{{spirv.begin(), spirv.end()}, entry_point};
  if (const auto* required = find_in_chain<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
          chain, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO)) {
    stage.options.required_subgroup_size = required->requiredSubgroupSize;
  }
  if (specialization == nullptr) return stage;
  const std::span data(static_cast<const std::byte*>(specialization->pData), specialization->dataSize);
  for (const VkSpecializationMapEntry& entry : std::span(specialization->pMapEntries, specialization->mapEntryCount)) {
    require(entry.offset < data.size() && entry.size <= data.size() - entry.offset,
            "VUID-VkSpecializationInfo-pMapEntries-00774", "a specialization constant lies outside its data");
    const std::span<const std::byte> value = data.subspan(entry.offset, entry.size);
    stage.specialization[entry.constantID].assign(value.begin(), value.end());
  }
  return stage;
}

std::shared_ptr<const Compiled> compile(VkDevice device, Stage stage) {
  std::vector<Circumstances> sites;
  const Behaviour behaviour = device->instance->is_mutable ? mutable_behaviour(sites) : device->instance->behaviour;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const Diagnosis& diagnosis) {
      if (!behaviour.keep_going || behaviour.allowed) throw;
      report(device->instance, diagnosis);
    }
  };
  std::shared_ptr<const Program> program;
  stage.options.later_queue_family = device->has_later_queue_family;
  attempt([&] { require_valid(device, stage.options); });
  attempt([&] {
    program = compile(device->profile(), device->enabled, behaviour, stage.spirv, stage.entry_point,
                      stage.specialization, stage.options);
  });
  return std::make_shared<Compiled>(Compiled{std::move(stage), std::move(program)});
}

std::vector<uint32_t> serialize(const Stage& stage) {
  const StageOptions& options = stage.options;
  std::vector<uint32_t> words{options.required_subgroup_size, options.allow_varying_subgroup_size,
                              options.require_full_subgroups};
  append(words, stage.spirv);
  append(words, stage.entry_point);
  for (const auto& [id, value] : stage.specialization) {
    words.push_back(id);
    append(words, value);
  }
  words.push_back(static_cast<uint32_t>(hash_of(words)));
  return words;
}

std::optional<Stage> deserialize(std::span<const uint32_t> words) {
  if (words.empty()) return std::nullopt;
  const std::span<const uint32_t> content = words.first(words.size() - 1);
  if (words.back() != static_cast<uint32_t>(hash_of(content))) return std::nullopt;
  Reader reader(content);
  Stage stage{.options = {.required_subgroup_size = reader.word(),
                          .allow_varying_subgroup_size = reader.word() != 0,
                          .require_full_subgroups = reader.word() != 0,
                          .deserialized = true}};
  reader.read(stage.spirv);
  reader.read(stage.entry_point);
  while (!reader.done()) reader.read(stage.specialization[reader.word()]);
  return stage;
}

uint64_t hash_of(std::span<const uint32_t> words) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

}  // namespace coopcheck::driver
