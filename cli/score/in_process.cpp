#include "cli/score/in_process.hpp"

#include "framework/judge/judge.hpp"

namespace coopcheck {
namespace {

Dispatch dispatch_of(const Case& test, uint64_t seed) {
  Random random(test.name, seed);
  return test.prepare(random);
}

driver::Robustness robustness_of(FeatureSet enabled) {
  if (enabled.has(Feature::robust_buffer_access2)) return driver::Robustness::buffer_access2;
  return enabled.has(Feature::robust_buffer_access) ? driver::Robustness::buffer_access : driver::Robustness::none;
}

// The interpreter judges alignment on host addresses, and a shader may promise more than a vector's storage has.
std::span<uint8_t> aligned_copy(const Bytes& bytes, Bytes& room) {
  constexpr size_t alignment = 256;
  room.resize(bytes.size() + alignment);
  const size_t skipped = alignment - (std::bit_cast<uintptr_t>(room.data()) % alignment);
  const std::span<uint8_t> copy = std::span(room).subspan(skipped, bytes.size());
  std::ranges::copy(bytes, copy.begin());
  return copy;
}

}  // namespace

std::shared_ptr<const driver::Program> decoded(const Module& module, const Capabilities& device,
                                               const driver::Behaviour& behaviour) {
  if (module.error) return nullptr;
  const Pipeline& key = *module.pipeline;
  driver::Specialization constants;
  for (const auto& [id, value] : key.specialization) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    constants[id].assign(bytes.begin(), bytes.end());
  }
  const driver::StageOptions options{
      key.required_subgroup_size,        key.allow_varying_subgroup_size,
      key.require_full_subgroups,        key.route == Route::cache || key.route == Route::shader_binary,
      key.route >= Route::shader_object, key.compute_queue > 0};
  try {
    return driver::compile(device, enabled_features(key, device.features), behaviour, *module.spirv, "main", constants,
                           options);
  } catch (const driver::Diagnosis&) {
    return nullptr;
  }
}

RepeatedDispatch::RepeatedDispatch(const Case& test, const Capabilities& device, uint64_t seed)
    : dispatch_(dispatch_of(test, seed)),
      robustness_(robustness_of(enabled_features(*test.pipeline, device.features))),
      initial_(framed_buffers(dispatch_)) {}

Status RepeatedDispatch::run(const driver::Program& program, std::function<bool(size_t site)> goes_wrong) {
  std::vector<Bytes> rooms(initial_.size());
  std::vector<std::span<uint8_t>> frames;
  driver::Bindings bindings{.robustness = robustness_, .goes_wrong = std::move(goes_wrong)};
  for (uint32_t i = 0; i < initial_.size(); ++i) {
    const std::span<std::byte> frame = std::as_writable_bytes(frames.emplace_back(aligned_copy(initial_[i], rooms[i])));
    const Buffer& buffer = dispatch_.buffers[i];
    bindings.buffers.push_back({0, i, 0, frame.subspan(buffer.range_in_frame(), buffer.bytes.size()), frame, true});
  }
  Bytes push_constants = dispatch_.push_constants;
  push_constants.resize(push_constant_bytes);
  for (const AddressPatch& patch : dispatch_.addresses) {
    const auto address = std::bit_cast<uintptr_t>(bindings.buffers.at(patch.buffer).range.data());
    write_bits(push_constants, patch.push_offset, sizeof(uint64_t), address);
  }
  bindings.push_constants = std::as_bytes(std::span(push_constants));
  bindings.buffer_at = [&](uint64_t address) {
    for (const driver::BufferBinding& each : bindings.buffers) {
      if (address - std::bit_cast<uintptr_t>(each.buffer.data()) < each.buffer.size()) return each.buffer;
    }
    return std::span<std::byte>{};
  };
  try {
    driver::execute(program, bindings, dispatch_.workgroups);
  } catch (const driver::Diagnosis&) {
    return Status::error;
  }
  std::vector<Bytes> after(frames.size());
  std::ranges::transform(frames, after.begin(), [](auto frame) { return Bytes(frame.begin(), frame.end()); });
  return judge(dispatch_, after).status;
}

}  // namespace coopcheck
