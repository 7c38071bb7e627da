#include "cli/check/interpreter.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <set>

#include "framework/model/device/multiples.hpp"
#include "framework/model/device/random.hpp"
#include "framework/os/clock.hpp"
#include "framework/os/os.hpp"

namespace coopcheck {
namespace {

using Triple = std::array<uint32_t, 3>;

// A buffer in the interpreter's memory.
struct Allocation {
  std::shared_ptr<void> owner;
  std::span<std::byte> whole;
  std::span<std::byte> range;
  size_t size = 0;  // Of the end of the range that has data.

  [[nodiscard]] std::span<uint8_t> bytes() const { return {reinterpret_cast<uint8_t*>(range.last(size).data()), size}; }
  [[nodiscard]] bool holds(uint64_t address) const {
    return address - std::bit_cast<uint64_t>(whole.data()) < whole.size();
  }
};

constexpr size_t device_alignment = 256;

// Zeros that are never touched take no room.
Allocation allocate(size_t bytes) {
  const std::shared_ptr<void> owner(std::calloc(bytes + device_alignment, 1), std::free);
  if (!owner) throw std::bad_alloc();
  const auto address = std::bit_cast<size_t>(owner.get());
  return {owner, {static_cast<std::byte*>(owner.get()) + (round_up(address, device_alignment) - address), bytes}};
}

// The stretch of its memory that a buffer shares with all that overlap it, in any number of steps.
std::pair<uint64_t, uint64_t> stretch_of(size_t own, const Dispatch& dispatch, std::span<const Location> locations) {
  const auto end_of = [&](size_t i) { return locations[i].at + dispatch.buffers[i].bytes.size(); };
  std::pair stretch(locations[own].at, end_of(own));
  for (size_t step = 0; step < locations.size(); ++step) {
    for (size_t i = 0; i < locations.size(); ++i) {
      if (locations[i].memory == locations[own].memory && locations[i].at < stretch.second && end_of(i) > stretch.first)
        stretch = {std::min(stretch.first, locations[i].at), std::max(stretch.second, end_of(i))};
    }
  }
  return stretch;
}

std::vector<Allocation> memory_for(const Dispatch& dispatch, std::span<const Location> locations) {
  std::vector<Allocation> memory;
  std::map<std::pair<uint64_t, uint64_t>, Allocation> stretches;
  for (size_t i = 0; i < dispatch.buffers.size(); ++i) {
    const Buffer& buffer = dispatch.buffers[i];
    const size_t size = buffer.bytes.size();
    Allocation& own = memory.emplace_back();
    if (locations.empty() || locations[i].memory == 0) {
      own = allocate(buffer.descriptor_offset + (i == 0 ? size_t{dispatch.lead_mebibytes} << 20U : 0) + size);
      own.range = own.whole.subspan(buffer.descriptor_offset);
    } else {
      const auto [start, end] = stretch_of(i, dispatch, locations);
      const uint64_t base = start - start % device_alignment;
      Allocation& shared = stretches[{locations[i].memory, start}];
      own = shared.owner ? shared : shared = allocate(end - base);
      own.range = own.whole.subspan(locations[i].at - base, size);
    }
    own.size = size;
    std::memcpy(own.bytes().data(), buffer.bytes.data(), size);
  }
  return memory;
}

driver::Robustness robustness_of(FeatureSet features) {
  if (features.has(Feature::robust_buffer_access2)) return driver::Robustness::buffer_access2;
  return features.has(Feature::robust_buffer_access) ? driver::Robustness::buffer_access : driver::Robustness::none;
}

Elements elements_in(std::span<const Allocation> memory, std::span<const driver::Stored> stores) {
  Elements elements(memory.size());
  const auto is_address = [&](uint64_t bits) {
    return std::ranges::any_of(memory, [&](const auto& x) { return x.holds(bits); });
  };
  for (const driver::Stored& stored : stores) {
    for (size_t i = 0; i < memory.size(); ++i) {
      const size_t offset = std::bit_cast<size_t>(stored.at) - std::bit_cast<size_t>(memory[i].bytes().data());
      if (offset >= memory[i].bytes().size()) continue;
      const uint64_t bits = read_bits(memory[i].bytes(), offset, bytes_of(stored.type));
      const bool is_own = bytes_of(stored.type) == 8 && is_address(bits);
      elements[i].push_back({offset, bits, stored.low, stored.high, stored.type,
                             is_own ? driver::Open::undefined : stored.open, stored.is_exact});
    }
  }
  return elements;
}

// The corners first, since edge tiles lie there.
std::vector<Triple> sample_of(const Triple& counts, uint64_t wanted) {
  std::set<Triple> chosen;
  for (const uint32_t corner : {0, 7, 1, 2, 3, 4, 5, 6}) {
    if (chosen.size() >= wanted) break;
    const auto end = [&](uint32_t axis) { return (corner >> axis & 1U) * (counts[axis] - 1); };
    chosen.insert({end(0), end(1), end(2)});
  }
  Random random("workgroups", 0);
  const auto any = [&](uint32_t axis) { return static_cast<uint32_t>(random.between(0, counts[axis] - 1)); };
  while (chosen.size() < wanted) chosen.insert({any(0), any(1), any(2)});
  return {chosen.begin(), chosen.end()};
}

}  // namespace

std::string Way::in_words() const {
  std::vector<std::string> words;
  for (const driver::Trait& trait : driver::all_variations()) {
    if (std::ranges::count(variations, trait.name) > 0)
      words.push_back(fmt::format("{} ({})", trait.name, trait.description));
  }
  if (subgroup_size != 0) words.push_back(fmt::format("subgroups of {}", subgroup_size));
  return words.empty() ? "the device's defaults" : fmt::to_string(fmt::join(words, " and "));
}

Interpreter::Interpreter(const Bundle& bundle, const Capabilities& device, Fingerprint fingerprint,
                         double timeout_seconds, std::vector<Location> locations)
    : bundle_(&bundle),
      device_(&device),
      fingerprint_(std::move(fingerprint)),
      timeout_seconds_(timeout_seconds),
      locations_(std::move(locations)) {}

uint64_t Interpreter::workgroups() const {
  const auto [x, y, z] = bundle_->dispatch.workgroups;
  return uint64_t{x} * y * z;
}

std::shared_ptr<const driver::Program> Interpreter::compiled(const Way& way, FeatureSet features,
                                                             Interpreted& run) const {
  const Pipeline& pipeline = bundle_->pipeline;
  const bool sums_otherwise =
      std::ranges::any_of(way.variations, [](std::string_view name) { return name.starts_with("sum_"); });
  const driver::Behaviour behaviour{
      .variations = way.variations,
      .keep_going = [&run](const std::string& rule, const std::string& message) { run.allowed.emplace(rule, message); },
      .allowed = bundle_->allowed,
      .watches_buffers = way.watches_buffers,
      .tracking = way.tracking,
      .restyle =
          [&](driver::Style& style) {
            style.summations = sums_otherwise ? Fingerprint{} : fingerprint_;
            style.bounds_keep_halves = way.keeps_halves;
          }};
  driver::Specialization constants;
  for (const auto& [id, value] : pipeline.specialization) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(&value, 1));
    constants[id] = {bytes.begin(), bytes.end()};
  }
  const uint32_t size = way.subgroup_size != 0 ? way.subgroup_size : pipeline.required_subgroup_size;
  return driver::compile(*device_, features, behaviour, bundle_->spirv, "main", constants,
                         {size, size == 0 && pipeline.allow_varying_subgroup_size, pipeline.require_full_subgroups});
}

Interpreted Interpreter::run(const Way& way, const Stop& stop) const {
  const Dispatch& dispatch = bundle_->dispatch;
  const FeatureSet features = enabled_features(bundle_->pipeline, device_->features);
  Interpreted run;
  const std::vector<Allocation> memory = memory_for(dispatch, locations_);
  Bytes pushed = dispatch.push_constants;
  pushed.resize(most_push_constant_bytes);
  driver::Bindings bindings{.push_constants = std::as_bytes(std::span(pushed)),
                            .robustness = robustness_of(features),
                            .only_workgroups = sample_,
                            .observations = &run.observed};
  for (uint32_t i = 0; i < memory.size(); ++i)
    bindings.buffers.push_back({0, i, 0, memory[i].range, memory[i].whole, true});
  for (const auto& [offset, buffer, holder] : dispatch.addresses) {
    write_bits(holder == AddressPatch::pushed ? pushed : memory[holder].bytes(), offset, 8,
               std::bit_cast<uint64_t>(memory[buffer].range.data()));
  }
  bindings.buffer_at = [&](uint64_t address) {
    const auto found = std::ranges::find_if(memory, [&](const Allocation& each) { return each.holds(address); });
    return found == memory.end() ? std::span<std::byte>{} : found->whole;
  };
  bindings.wants_to_stop = [&, start = Clock::now()](const driver::Observations& so_far) {
    return os::interruption() != 0 || seconds_since(start) > timeout_seconds_ || stop(so_far);
  };
  try {
    driver::execute(*compiled(way, features, run), bindings, dispatch.workgroups);
  } catch (const driver::Diagnosis& diagnosis) {
    run.diagnosis = diagnosis;
  } catch (const driver::Stopped&) {
    run.was_stopped = true;
  }
  if (!run.has_ended()) return run;
  run.elements = elements_in(memory, std::exchange(run.observed.stores, {}));
  for (const auto& [offset, buffer, holder] : dispatch.addresses) {
    if (holder != AddressPatch::pushed)
      write_bits(memory[holder].bytes(), offset, 8, read_bits(dispatch.buffers[holder].bytes, offset, 8));
  }
  for (size_t i = 0; i < memory.size(); ++i) {
    const std::span<const uint8_t> now = memory[i].bytes();
    const bool is_unchanged = std::memcmp(now.data(), dispatch.buffers[i].bytes.data(), now.size()) == 0;
    run.contents.push_back(is_unchanged ? Bytes{} : Bytes(now.begin(), now.end()));
  }
  return run;
}

Interpreted Interpreter::run(const Way& way) const {
  constexpr uint64_t slack = 100'000'000;
  return run(way, [&](const driver::Observations& so_far) { return so_far.work > 100 * first_work_ + slack; });
}

Interpreted Interpreter::run_to_end(const Way& way) const {
  return run(way, [](const driver::Observations& /*so_far*/) { return false; });
}

Interpreted Interpreter::start(const Way& way, uint64_t most_work, uint32_t least_sample) {
  const FeatureSet features = enabled_features(bundle_->pipeline, device_->features);
  Interpreted first;
  const auto diagnosis_with = [&](FeatureSet enabled) -> std::optional<driver::Diagnosis> {
    try {
      has_buffer_atomics_ = driver::has_buffer_atomics(*compiled(way, enabled, first));
      return std::nullopt;
    } catch (const driver::Diagnosis& diagnosis) {
      return diagnosis;
    }
  };
  if (first.diagnosis = diagnosis_with(features); first.diagnosis) {
    FeatureSet all = features_enabled({Enabled::always});
    all.add(features);
    const std::optional<driver::Diagnosis> other = diagnosis_with(all);
    first.lacks_feature = !other || other->message != first.diagnosis->message;
    return first;
  }
  has_compiled_ = true;
  // Workgroups that can hear of each other run all, or not at all.
  if (!has_buffer_atomics_ && most_work != UINT64_MAX && workgroups() > least_sample) {
    sample_ = sample_of(bundle_->dispatch.workgroups, 2);
    first = run_to_end(way);
    const uint64_t affordable = most_work / (first.observed.work / 2 + 1);
    const uint64_t wanted = std::max<uint64_t>(affordable / 3, least_sample);
    first_work_ = first.observed.work;
    if (!first.has_ended() || (workgroups() > affordable && wanted <= 2)) return first;
    sample_ = workgroups() > affordable ? sample_of(bundle_->dispatch.workgroups, wanted) : std::vector<Triple>{};
  }
  first = run_to_end(way);
  first_work_ = first.observed.work;
  return first;
}

}  // namespace coopcheck
