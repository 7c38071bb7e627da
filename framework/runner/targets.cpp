#include "framework/runner/targets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "framework/files/text.hpp"
#include "framework/model/errors.hpp"
#include "framework/os/os.hpp"

namespace coopcheck {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_gpu(const Target& target) {
  const DeviceType type = target.capabilities.identity.device_type;
  return type != DeviceType::cpu && type != DeviceType::other;
}

// Where only the exit code is looked at. ctest sets one of the last two for its tests.
bool is_unattended() {
  return os::environment("CI") || os::environment("CTEST_INTERACTIVE_DEBUG_MODE") ||
         os::environment("DASHBOARD_TEST_FROM_CTEST");
}

// Some names end in a version, as in "llvmpipe (LLVM 21.1.0, 256 bits)". Others tell drivers apart: "(RADV NAVI31)".
std::string without_versions(std::string name) {
  for (size_t open = name.find('('); open != std::string::npos; open = name.find('(', open + 1)) {
    const size_t close = std::min(name.find(')', open), name.size());
    const size_t dot = name.find('.', open);
    if (dot + 1 < close && is_digit(name[dot - 1]) && is_digit(name[dot + 1])) name.erase(open + 1, close - open);
  }
  return name;
}

std::string slug_in(const DriverSource& source, const Identity& identity) {
  if (source.is_bundled()) return "lavapipe";
  if (!source.is_reference()) return slug_of(identity.device_name);
  return slug_of("reference " + std::filesystem::path(source.name.substr(source.name.find(':') + 1)).stem().string());
}

// Identical cards are numbered in the loader's order.
void make_slug_unique(Target& target, const std::vector<Target>& others) {
  const std::string base = target.slug;
  for (int number = 2; std::ranges::count(others, target.slug, &Target::slug) > 0; ++number) {
    target.slug = fmt::format("{}_{}", base, number);
  }
}

std::string names_of(std::span<const Target> targets) {
  std::string text;
  for (const Target& target : targets) {
    text += fmt::format("\n  {}: {}", target.slug, printable_line(target.capabilities.identity.device_name));
  }
  return text;
}

class Resolver {
 public:
  Resolver(const Lister& list, std::vector<std::string>& notes) : list_(&list), notes_(&notes) {}

  std::vector<Target> resolve(const std::string& selector) {
    if (const auto source = own_source(selector)) return required(*source);
    if (selector == "auto") return automatic();
    const std::vector<Target>& all = required({});
    if (selector == "all") return all;
    // A driver that crashed before naming its devices may be the very one that was asked for.
    if (all.size() == 1 && all[0].listing_crash && all[0].capabilities.identity.api_version == 0) return all;
    return {target_named(all, selector)};
  }

 private:
  struct Found {
    std::vector<Target> targets;
    std::vector<std::string> loader_errors;
  };

  const Found& found_in(const DriverSource& source) {
    const auto [entry, is_new] = found_.try_emplace(source.name);
    Found& found = entry->second;
    if (!is_new) return found;
    Listing listing = (*list_)(source);
    found.loader_errors = listing.loader_errors;
    for (ListedDevice& device : listing.devices) {
      Target target{source,
                    static_cast<uint32_t>(found.targets.size()),
                    slug_in(source, device.capabilities.identity),
                    source.name,
                    std::move(device.capabilities),
                    std::move(device.crash),
                    std::move(device.failure),
                    listing.layer_version,
                    listing.machine,
                    listing.libraries,
                    listing.reset_limit};
      make_slug_unique(target, found.targets);
      if (source == DriverSource{}) target.selector = target.slug;
      found.targets.push_back(std::move(target));
    }
    if (!found.targets.empty()) {
      for (const std::string& error : found.loader_errors) notes_->push_back("the Vulkan loader says: " + error);
    }
    return found;
  }

  const std::vector<Target>& required(const DriverSource& source) {
    const Found& found = found_in(source);
    if (!found.targets.empty()) return found.targets;
    std::string message = source == DriverSource{}
                              ? "no Vulkan device was found; install a driver, or try --device reference"
                              : fmt::format("the driver of --device {} does not start", source.name);
    for (const std::string& error : found.loader_errors) message += "\n  " + error;
    throw UsageError(message);
  }

  std::vector<Target> automatic() {
    const std::vector<Target>& all = found_in({}).targets;
    const auto counts = [](const Target& target) {
      return target.listing_crash || target.capabilities.has_extension("VK_KHR_cooperative_matrix");
    };
    const auto is_vouched_for = [&](const Target& target) {
      return target.listing_crash || (is_gpu(target) && counts(target));
    };
    if (is_unattended() && std::ranges::any_of(all, is_gpu) && std::ranges::none_of(all, is_vouched_for)) {
      throw UsageError(fmt::format(
          "no GPU here has VK_KHR_cooperative_matrix, and under ctest or with CI set, no software driver stands in for "
          "one. "
          "To test one all the same, name it in --device or COOPCHECK_DEVICE, as in 'bundled'. The devices are:{}",
          names_of(all)));
    }
    if (loader_override() || std::ranges::any_of(all, counts)) return required({});
    std::vector<Target> targets;
    std::vector<std::string> names;
    for (const DriverSource& source : {DriverSource{"bundled"}, reference_source()}) {
      if (!manifest_of(source)) continue;
      targets.push_back(required(source).front());
      names.push_back(source.name);
    }
    if (targets.empty()) return required({});
    notes_->push_back(fmt::format("no installed device has cooperative matrices, so this takes {} instead",
                                  fmt::join(names, " and ")));
    return targets;
  }

  const Lister* list_;
  std::vector<std::string>* notes_;
  std::map<std::string, Found> found_;
};

}  // namespace

std::string slug_of(std::string_view device_name) {
  constexpr size_t longest = 80;
  std::string slug;
  for (const char letter : lower_case(without_versions(std::string(device_name.substr(0, longest))))) {
    if (is_digit(letter) || (letter >= 'a' && letter <= 'z')) {
      slug.push_back(letter);
    } else if (!slug.empty() && slug.back() != '_') {
      slug.push_back('_');
    }
  }
  if (slug.ends_with('_')) slug.pop_back();
  return slug.empty() ? "device" : slug;
}

const Target& target_named(std::span<const Target> targets, const std::string& name) {
  // Longer numbers are models, such as 4090.
  const bool is_index = !name.empty() && name.size() <= 2 && std::ranges::all_of(name, is_digit);
  std::vector<const Target*> matching;
  for (const Target& target : targets) {
    if (target.slug == name || target.selector == name) return target;
    const std::string full_name = lower_case(target.capabilities.identity.device_name);
    if (is_index ? target.source == DriverSource{} && target.index == std::stoul(name)
                 : (full_name + '\n' + target.slug).find(lower_case(name)) != std::string::npos) {
      matching.push_back(&target);
    }
  }
  if (matching.size() == 1 && !name.empty()) return *matching.front();
  throw UsageError(fmt::format("{} device matches '{}'; the devices are:{}",
                               matching.size() > 1 ? "more than one" : "no", name, names_of(targets)));
}

std::vector<Target> resolve_targets(const RunOptions& options, const Lister& list, std::vector<std::string>& notes) {
  Resolver resolver(list, notes);
  std::vector<Target> targets;
  for (const std::string& selector : options.devices) {
    // Whoever says where the agent runs, or with what, means the drivers that it finds there.
    const bool is_all = selector == "auto" && options.agent != AgentPlace{};
    for (Target& target : resolver.resolve(is_all ? "all" : selector)) {
      const auto same = [&](const Target& other) {
        return other.source == target.source && other.index == target.index;
      };
      if (std::ranges::any_of(targets, same)) continue;
      make_slug_unique(target, targets);
      targets.push_back(std::move(target));
    }
  }
  if ((options.agent.adb || !options.agent.ssh.empty()) && !targets.empty() && !targets.front().libraries.empty())
    notes.push_back(printable_line(
        fmt::format("the far machine's loader has taken {}", fmt::join(targets.front().libraries, ", "))));
  return targets;
}

}  // namespace coopcheck
