#include "reference/driver/icd/recorder.hpp"

#include <fmt/format.h>

#include <cstring>

#include "framework/bundle/bundle_file.hpp"
#include "framework/files/capability_file.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/errors.hpp"
#include "framework/shader/user_module.hpp"
#include "reference/driver/icd/objects.hpp"

namespace coopcheck::driver {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t most_bundles = 1000;
constexpr size_t most_bytes = 1024 * mebibyte;
constexpr size_t most_bytes_a_dispatch = 64 * mebibyte;
constexpr size_t most_elements = size_t{4} << 20U;

// One dispatch, from its inputs to the types of what it stores.
class Capture {
 public:
  // Throws UsageError if no bundle can hold it.
  Capture(VkDevice device, const Stage& stage, const Bindings& bindings, std::array<uint32_t, 3> groups) {
    if (bindings.base_group != std::array<uint32_t, 3>{}) throw UsageError("it has a base workgroup");
    const UserModule module = user_module_of(with_one_entry(stage.spirv, stage.entry_point));
    const Limits& limits = device->profile().limits;
    bundle_ = {.rule = std::string(agreement_rule),
               .subgroup_sizes = {limits.subgroup_size, limits.min_subgroup_size, limits.max_subgroup_size},
               .pipeline = pipeline_of(device, stage),
               .spirv = module.spirv,
               .dispatch = {.workgroups = groups},
               .recorded = true};
    const auto* const pushed = reinterpret_cast<const uint8_t*>(bindings.push_constants.data());
    bundle_.dispatch.push_constants.assign(pushed, pushed + push_constant_bytes);
    for (const UserBinding& wanted : module.bindings) add_buffer(wanted, bindings);
  }

  void note_store(const std::byte* to, Component type) {
    for (Range& range : ranges_) {
      const uintptr_t offset = std::bit_cast<uintptr_t>(to) - std::bit_cast<uintptr_t>(range.bytes.data());
      if (offset >= range.bytes.size() || bytes_of(type) > range.bytes.size() - offset) continue;
      range.stored.resize(range.bytes.size());
      std::fill_n(&range.stored[offset], bytes_of(type), std::nullopt);
      range.stored[offset] = type;
    }
  }

  [[nodiscard]] size_t bytes() const { return bytes_; }

  // A check for each type that was stored, with what this driver left there.
  Bundle finished() && {
    size_t elements = 0;
    for (size_t i = 0; i < ranges_.size(); ++i) {
      const auto& [bytes, stored] = ranges_[i];
      std::map<Component, std::vector<size_t>> offsets;
      for (size_t at = 0; at < stored.size(); ++at) {
        if (const std::optional<Component> type = stored[at]) offsets[*type].push_back(at);
      }
      Buffer& buffer = bundle_.dispatch.buffers[i];
      for (const auto& [type, list] : offsets) {
        elements += list.size();
        buffer.checks.push_back(check_of(buffer.name, type, list, bytes));
      }
    }
    if (elements > most_elements) throw UsageError(fmt::format("it stores over {} elements", most_elements));
    return std::move(bundle_);
  }

 private:
  using Buffer = coopcheck::Buffer;

  struct Range {
    std::span<const std::byte> bytes;
    std::vector<std::optional<Component>> stored;  // At the first byte of each element.
  };

  static Check check_of(const std::string& label, Component type, const std::vector<size_t>& offsets,
                        std::span<const std::byte> bytes) {
    const Addresses addresses =
        tabulate(1, static_cast<uint32_t>(offsets.size()), [&](uint32_t, uint32_t k) { return offsets[k]; });
    const std::span now(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    return {
        label, addresses, {{type, map_grid(addresses, [&](size_t at) { return read_bits(now, at, bytes_of(type)); })}}};
  }

  static Pipeline pipeline_of(VkDevice device, const Stage& stage) {
    Pipeline pipeline{.required_subgroup_size = stage.options.required_subgroup_size,
                      .allow_varying_subgroup_size = stage.options.allow_varying_subgroup_size,
                      .require_full_subgroups = stage.options.require_full_subgroups,
                      .route = stage.options.shader_object ? Route::shader_object : Route::pipeline};
    for (const Feature feature : device->enabled.list()) {
      const bool must_be_asked_for = opt_in_features.has(feature) || feature == Feature::nv2_workgroup_scope;
      if (must_be_asked_for && !assumed_features.has(feature)) pipeline.features.add(feature);
    }
    if (stage.robustness)
      pipeline.features = pipeline.features.without({Feature::robust_buffer_access, Feature::robust_buffer_access2});
    if (stage.robustness > Robustness::none) pipeline.features.add(Feature::robust_buffer_access);
    if (stage.robustness == Robustness::buffer_access2) pipeline.features.add(Feature::robust_buffer_access2);
    if (stage.robustness <= Robustness::none)
      pipeline.features = pipeline.features.without({Feature::pipeline_robustness});
    for (const auto& [id, bytes] : stage.specialization) {
      if (bytes.size() != sizeof(uint32_t)) throw UsageError("a specialization constant is not of 32 bits");
      std::memcpy(&pipeline.specialization[id], bytes.data(), bytes.size());
    }
    return pipeline;
  }

  // A buffer that the shader never reaches need not be bound.
  void add_buffer(const UserBinding& wanted, const Bindings& bindings) {
    const auto bound = std::ranges::find_if(
        bindings.buffers, [&](const BufferBinding& x) { return x.set == wanted.set && x.binding == wanted.binding; });
    const std::span<const std::byte> range = bound != bindings.buffers.end() ? bound->range : std::span<std::byte>{};
    bytes_ += range.size();
    if (bytes_ > most_bytes_a_dispatch) throw UsageError("its buffers have over 64 MiB");
    const auto* const first = reinterpret_cast<const uint8_t*>(range.data());
    bundle_.dispatch.buffers.push_back({fmt::format("set {} binding {}", wanted.set, wanted.binding),
                                        range.empty() ? Bytes(4) : Bytes(first, first + range.size())});
    ranges_.push_back({range});
  }

  Bundle bundle_;
  std::vector<Range> ranges_;
  size_t bytes_ = 0;
};

// The recording of this process. Others may add to the same folder.
class Recording {
 public:
  uint64_t count_dispatch() { return ++dispatches_; }
  [[nodiscard]] bool is_full() const { return is_full_; }

  void save(VkDevice device, Capture capture, uint64_t dispatch) {
    const std::scoped_lock lock(mutex_);
    const fs::path folder = device->instance->record_folder;
    bytes_ += capture.bytes();
    Bundle bundle = std::move(capture).finished();
    fs::create_directories(folder);
    const auto next = [&] { return folder / fmt::format("{:04}", ++bundles_); };
    fs::path place = next();
    while (bundles_ <= most_bundles && bytes_ <= most_bytes && !fs::create_directory(place)) place = next();
    if (bundles_ > most_bundles || bytes_ > most_bytes) {
      is_full_ = true;
      throw UsageError("the recording stops here, at its cap of 1000 dispatches or 1 GiB of buffers");
    }
    bundle.name = "check.recorded/" + place.filename().string();
    bundle.message = fmt::format("dispatch {} of its process", dispatch);
    write_bundle({place, "record"}, "", bundle, {{bundle_device_file, capabilities_to_json(device->profile())}});
  }

  // `check` must not vouch for a whole application when it saw only a part.
  void leave_out(VkDevice device, uint64_t dispatch, const char* why) {
    const std::scoped_lock lock(mutex_);
    if (reasons_.insert(why).second)
      fmt::print(stderr, "{}: dispatch {} is not recorded: {}\n", reference_driver_name, dispatch, why);
    OutputFile(fs::path(device->instance->record_folder) / left_out_file, true)
        .write(fmt::format("dispatch {}: {}\n", dispatch, why));
  }

 private:
  std::atomic<uint64_t> dispatches_ = 0;
  std::atomic<bool> is_full_ = false;
  std::mutex mutex_;
  uint32_t bundles_ = 0;
  size_t bytes_ = 0;
  std::set<std::string> reasons_;
};

}  // namespace

void run_recorded(VkDevice device, const Stage& stage, Bindings& bindings, std::array<uint32_t, 3> groups,
                  const std::function<void()>& run) {
  static Recording recording;
  if (device->instance->record_folder.empty()) return run();
  const uint64_t dispatch = recording.count_dispatch();
  if (recording.is_full() || !has_matrices(stage.spirv) || std::ranges::min(groups) == 0) return run();
  std::optional<Capture> capture;
  try {
    capture.emplace(device, stage, bindings, groups);
    bindings.on_store = [&](const std::byte* to, Component type) { capture->note_store(to, type); };
  } catch (const UsageError& problem) {
    run();
    return recording.leave_out(device, dispatch, problem.what());
  }
  // One that draws a diagnosis is recorded too, for `check` to explain.
  std::exception_ptr diagnosis;
  try {
    run();
  } catch (const Diagnosis&) {
    diagnosis = std::current_exception();
  }
  try {
    recording.save(device, std::move(*capture), dispatch);
  } catch (const UsageError& problem) {
    recording.leave_out(device, dispatch, problem.what());
  }
  if (diagnosis) std::rethrow_exception(diagnosis);
}

}  // namespace coopcheck::driver
