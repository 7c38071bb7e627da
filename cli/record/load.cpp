// From a line of a journal to a bundle.
#include <fmt/format.h>

#include <cstring>

#include "cli/record/journal.hpp"
#include "framework/files/recording_files.hpp"
#include "framework/files/text_file.hpp"
#include "framework/shader/user_module.hpp"

namespace coopcheck {
namespace {

// Damaged data must not pass for a driver's mistake.
Bytes joined(const Journal& journal, const Pieces& pieces, std::optional<uint64_t> size) {
  Bytes bytes;
  bytes.reserve(size.value_or(0));
  for (const std::string& name : pieces) {
    const std::filesystem::path path = journal.folder.parent_path() / recording::data_folder / name;
    const std::string piece = read_file(path, recording::piece_bytes);
    if (recording::hash_of(std::as_bytes(std::span(piece))) != name || bytes.size() > size.value_or(64 * mebibyte))
      throw UsageError(path.string() + " is damaged");
    bytes.insert(bytes.end(), piece.begin(), piece.end());
  }
  if (size && bytes.size() != *size) throw UsageError("the journal is damaged: a buffer has the wrong size");
  return bytes;
}

UserModule module_of(const Journal& journal, const RecordedDispatch& dispatch) {
  const Bytes bytes = joined(journal, dispatch.module, std::nullopt);
  Spirv words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), 4 * words.size());
  validate(words, true);
  const Spirv single = with_one_entry(words, dispatch.entry);
  return user_module_of(count_entry_points(words) > 1 ? without_unreachable(single) : single);
}

Bundle bundle_with(const UserModule& module, const Journal& journal, const RecordedDispatch& dispatch) {
  if (dispatch.has_other_constants) throw UsageError("a specialization constant is not of 32 bits");
  const Limits& limits = journal.device.limits;
  Bundle bundle{.name = "check." + dispatch.pipeline_id,
                .subgroup_sizes = {limits.subgroup_size, limits.min_subgroup_size, limits.max_subgroup_size},
                .pipeline = dispatch.pipeline,
                .spirv = module.spirv,
                .dispatch = {.buffers = std::vector<Buffer>(std::max<size_t>(module.bindings.size(), 1)),
                             .push_constants = dispatch.pushed,
                             .workgroups = dispatch.groups}};
  bundle.pipeline.spirv_minor_version = (module.spirv[1] >> 8U) & 0xffU;
  std::erase_if(bundle.pipeline.specialization, [&](const auto& x) { return !module.constants.contains(x.first); });
  return bundle;
}

class Loader {
 public:
  Loader(const Journal& journal, const RecordedDispatch& dispatch) : journal_(&journal), dispatch_(&dispatch) {}

  Loaded load() && {
    const UserModule module = module_of(*journal_, *dispatch_);
    loaded_.bundle = bundle_with(module, *journal_, *dispatch_);
    buffers().clear();
    for (const UserBinding& wanted : module.bindings) {
      const auto found = std::ranges::find_if(dispatch_->buffers, [&](const RecordedBuffer& x) {
        return x.address == 0 && x.set == wanted.set && x.binding == wanted.binding && x.bytes > 0;
      });
      const bool is_bound = found != dispatch_->buffers.end();
      add(wanted.name.empty() ? fmt::format("binding {}.{}", wanted.set, wanted.binding) : wanted.name,
          is_bound ? *found : RecordedBuffer{}, 0);
      loaded_.lacks_buffers |= !is_bound;
    }
    if (std::ranges::count(dispatch_->buffers, 0, &RecordedBuffer::address) < std::ssize(dispatch_->buffers)) {
      find_addresses(AddressPatch::pushed);
      for (uint32_t holder = 0; holder < buffers().size(); ++holder) find_addresses(holder);
    }
    return std::move(loaded_);
  }

 private:
  std::vector<Buffer>& buffers() { return loaded_.bundle.dispatch.buffers; }

  void add(std::string name, const RecordedBuffer& recorded, size_t skipped) {
    const auto tail = [&](const Pieces& pieces) {
      Bytes bytes = joined(*journal_, pieces, recorded.bytes);
      bytes.erase(bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(skipped));
      return bytes;
    };
    const uint64_t at = recorded.location.at + skipped;
    buffers().push_back({std::move(name), recorded.bytes > 0 ? tail(recorded.before) : Bytes(4)});
    loaded_.after.push_back(recorded.after != recorded.before ? tail(recorded.after) : Bytes{});
    loaded_.locations.push_back({recorded.location.memory, at});
  }

  // Any aligned 8 bytes that point into a recorded buffer are taken for an address. Each gets a buffer from there on.
  void find_addresses(uint32_t holder) {
    constexpr size_t most_targets = 32;
    const auto bytes = [&]() -> const Bytes& {
      return holder == AddressPatch::pushed ? dispatch_->pushed : buffers()[holder].bytes;
    };
    for (uint32_t offset = 0; offset + 8 <= std::min(bytes().size(), mebibyte); offset += 8) {
      const uint64_t address = read_bits(bytes(), offset, 8);
      const auto target = std::ranges::find_if(
          dispatch_->buffers, [&](const RecordedBuffer& x) { return x.address != 0 && address - x.address < x.bytes; });
      if (target == dispatch_->buffers.end()) continue;
      const auto [known, is_new] = targets_.try_emplace(address, buffers().size());
      if (targets_.size() > most_targets) throw UsageError(fmt::format("it is given over {} addresses", most_targets));
      if (is_new) add(fmt::format("the buffer at {:#x}", address), *target, address - target->address);
      loaded_.bundle.dispatch.addresses.push_back({offset, known->second, holder});
    }
  }

  const Journal* journal_;
  const RecordedDispatch* dispatch_;
  Loaded loaded_;
  std::map<uint64_t, uint32_t> targets_;
};

}  // namespace

Bundle pipeline_of(const Journal& journal, const RecordedDispatch& dispatch) {
  return bundle_with(module_of(journal, dispatch), journal, dispatch);
}

Loaded load(const Journal& journal, const RecordedDispatch& dispatch) { return Loader(journal, dispatch).load(); }

}  // namespace coopcheck
