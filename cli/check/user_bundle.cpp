#include "cli/check/user_bundle.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <ranges>

#include "cli/check/user_data.hpp"
#include "framework/bundle/replay.hpp"
#include "framework/files/list_file.hpp"
#include "framework/files/text.hpp"
#include "framework/files/text_file.hpp"
#include "framework/model/device/multiples.hpp"
#include "framework/model/device/random.hpp"
#include "framework/model/errors.hpp"
#include "framework/model/number_format.hpp"
#include "framework/runner/targets.hpp"
#include "framework/shader/glsl.hpp"
#include "framework/shader/module_info.hpp"
#include "framework/shader/user_module.hpp"

namespace coopcheck {
namespace {

std::pair<std::string, std::string> sides_of(const std::string& setting) {
  const size_t equals = setting.find('=');
  return {setting.substr(0, equals), equals == std::string::npos ? "" : setting.substr(equals + 1)};
}

// By its name, or else by the first word that is no comment of assembly.
bool is_assembly(const std::filesystem::path& path, const std::string& text) {
  const std::string suffix = lower_case(path.extension().string());
  if (suffix == ".spvasm") return true;
  return RE2::PartialMatch(text, R"(^(\s|;[^\n]*)*(Op[A-Z]|%\w+\s*=))");
}

Spirv module_from(const CheckOptions& options) {
  const std::string content = read_file(options.path, 16 * mebibyte);
  if (content.starts_with("\x03\x02\x23\x07")) {
    if (content.size() % 4 != 0) throw UsageError(options.path + " ends inside a word");
    Spirv module(content.size() / 4);
    content.copy(reinterpret_cast<char*>(module.data()), content.size());
    return module;
  }
  std::map<std::string, std::string> defines;
  for (const std::string& define : options.defines) {
    auto [name, value] = sides_of(define);
    defines[name] = name == define ? "1" : value;
  }
  const auto read = [](const std::filesystem::path& path) { return read_text_file(path, 16 * mebibyte); };
  const std::string text = read(options.path);
  try {
    if (is_assembly(options.path, text)) return assemble_listing(text, 6);
    return compile_users_glsl({options.path, options.include_folders, read}, defines);
  } catch (const SuiteError& problem) {
    const bool may_lack_macros = std::string_view(problem.what()).find("undeclared identifier") != std::string::npos;
    throw UsageError(printable(trimmed(problem.what())) +
                     (may_lack_macros ? "\nIf what is undeclared is a macro, give it with -D NAME=VALUE." : ""));
  }
}

void specialize(Pipeline& pipeline, const UserModule& module, const std::string& setting) {
  const auto [id, value] = sides_of(setting);
  const auto found = module.constants.find(number_from<uint32_t>(id, "a constant_id"));
  if (found == module.constants.end()) {
    // Applications give one list to many shaders, and Vulkan passes over the rest.
    fmt::print(stderr, "coopcheck: --spec {} has no effect, since the shader's constants are {}\n",
               printable_line(setting), std::views::keys(module.constants));
    return;
  }
  const std::optional<Component> number = found->second.type;
  const Component type = number.value_or(Component::u32);
  if (bytes_of(type) != 4) throw UsageError(fmt::format("--spec {}: only constants of 32 bits can be given", setting));
  const std::map<std::string, std::string> truths{{"true", "1"}, {"1", "1"}, {"false", "0"}, {"0", "0"}};
  if (!number && !truths.contains(value)) throw UsageError(fmt::format("--spec {}: it is true or false", setting));
  pipeline.specialize(found->first, static_cast<uint32_t>(bits_from(type, number ? value : truths.at(value))));
}

std::string name_of(const UserBinding& buffer) {
  return buffer.set == 0 ? fmt::to_string(buffer.binding) : fmt::format("{}.{}", buffer.set, buffer.binding);
}

// Fills a dispatch from the options. The shader's bindings come first, and then the buffers that it reaches by address.
class DispatchBuilder {
 public:
  DispatchBuilder(const UserModule& module, uint64_t seed) : seed_(seed), bound_(module.bindings.size()) {
    for (const UserBinding& each : module.bindings) {
      places_.push_back(name_of(each));
      dispatch_.buffers.push_back({each.name.empty() ? "buffer " + places_.back() : printable_line(each.name)});
    }
  }

  void add_buffer(const std::string& setting) {
    const auto [where, text] = sides_of(setting);
    const std::string place = where.starts_with("0.") ? where.substr(2) : where;
    if (RE2::FullMatch(place, R"([A-Za-z_]\w*)") && index_of(place) == places_.size()) {
      if (places_.size() == most_users_buffers)
        throw UsageError(fmt::format("`check` takes {} buffers", most_users_buffers));
      places_.push_back(place);
      dispatch_.buffers.push_back({place});
    }
    const uint32_t index = index_of(place);
    if (index == places_.size()) throw UsageError(fmt::format("the shader has no buffer at '{}'", clipped(where, 80)));
    if (!dispatch_.buffers[index].bytes.empty()) throw UsageError(fmt::format("--buffer {} is given twice", place));
    append(data_from(text, Random(place, seed_), most_users_bytes - bytes_), dispatch_.buffers[index].bytes, index);
  }

  void push(const std::string& text) {
    append(data_from(text, Random(text, seed_), most_users_bytes), dispatch_.push_constants, AddressPatch::pushed);
    if (dispatch_.push_constants.size() > most_push_constant_bytes)
      throw UsageError(fmt::format("there is room for {} bytes of push constants", most_push_constant_bytes));
  }

  Dispatch finish() && {
    for (size_t i = 0; i < named_.size(); ++i) {
      dispatch_.addresses[i].buffer = index_of(named_[i]);
      if (dispatch_.addresses[i].buffer == places_.size())
        throw UsageError(fmt::format("there is no --buffer {}=TYPE:DATA for its address", clipped(named_[i], 80)));
    }
    for (const std::string& place : std::span(places_).subspan(bound_)) {
      if (std::ranges::count(named_, place) == 0)
        throw UsageError(
            fmt::format("nothing leads to --buffer {0}: give a binding's number, or pass address:{0}", place));
    }
    if (dispatch_.buffers.empty()) dispatch_.buffers.push_back({"a spare buffer", Bytes(4)});
    return std::move(dispatch_);
  }

 private:
  [[nodiscard]] uint32_t index_of(const std::string& place) const {
    return static_cast<uint32_t>(std::ranges::find(places_, place) - places_.begin());
  }

  void append(const Data& data, Bytes& bytes, uint32_t holder) {
    const size_t start = round_up(bytes.size(), size_t{bytes_of(data.type)});
    bytes.resize(start);
    bytes.insert(bytes.end(), data.bytes.begin(), data.bytes.end());
    bytes_ += data.bytes.size();
    for (size_t i = 0; i < data.addresses.size(); ++i) {
      dispatch_.addresses.push_back({static_cast<uint32_t>(start + 8 * i), 0, holder});
      named_.emplace_back(trimmed(data.addresses[i]));
    }
  }

  uint64_t seed_;
  size_t bound_;
  size_t bytes_ = 0;
  Dispatch dispatch_;
  std::vector<std::string> places_;  // What the user calls each buffer.
  std::vector<std::string> named_;   // For each address, its buffer.
};

std::string constants_left(const UserModule& module, const Pipeline& pipeline) {
  std::string lines;
  for (const auto& [id, constant] : module.constants) {
    if (pipeline.specialization.contains(id)) continue;
    const Component type = constant.type.value_or(Component::u32);
    lines += fmt::format("\n  --spec {}=VALUE   {} ({}; {} by default)", id, printable_line(constant.name),
                         constant.type ? name_of(type) : "bool", decode(type, constant.default_bits));
  }
  return lines.empty() ? "" : "\nand it may be given:" + lines;
}

void require_complete(const UserModule& module, const Bundle& bundle) {
  std::string wants;
  for (size_t i = 0; i < module.bindings.size(); ++i) {
    const UserBinding& binding = module.bindings[i];
    if (!bundle.dispatch.buffers[i].bytes.empty()) continue;
    wants += fmt::format("\n  --buffer {}={}:DATA   {}", name_of(binding),
                         binding.type ? name_of(*binding.type) : "TYPE", printable_line(binding.name));
  }
  // The block's size may count some padding at its end.
  const size_t pushed = bundle.dispatch.push_constants.size();
  if (!module.push_constants.empty() &&
      (pushed <= module.last_push_offset || round_up(pushed, size_t{16}) < inspect_module(module.spirv).pushed_bytes)) {
    wants += printable(fmt::format("\n  --push TYPE:V,V,...   {}", fmt::join(module.push_constants, ", ")));
  }
  if (wants.empty()) return;
  throw UsageError(
      "the shader also wants:" + wants + constants_left(module, bundle.pipeline) +
      "\nDATA is V,V,... or zero:COUNT or random:COUNT or @FILE. For pointers, give address:NAME,... in place of "
      "TYPE:DATA, and a --buffer NAME=TYPE:DATA for each.");
}

std::array<uint32_t, 3> groups_from(const std::string& text) {
  std::array<uint32_t, 3> groups{1, 1, 1};
  if (text.empty()) return groups;
  const std::vector<std::string_view> counts = split(text, ',');
  for (size_t i = 0; i < counts.size(); ++i) {
    const auto count = number_from<uint32_t>(counts[i], "a number of workgroups");
    if (i > 2 || count == 0 || count > 65535) throw UsageError("--groups takes up to three numbers from 1 to 65535");
    groups.at(i) = count;
  }
  return groups;
}

}  // namespace

Bundle user_bundle(const CheckOptions& options, uint64_t seed, bool is_dispatched) {
  const Spirv given = module_from(options);
  validate(given, true);
  const Spirv single = with_one_entry(given, options.entry);
  const bool had_others = count_entry_points(given) > 1;
  const UserModule module = user_module_of(had_others ? without_unreachable(single) : single);
  Bundle bundle{.name = "check." + slug_of(std::filesystem::path(options.path).stem().string().substr(0, 100)),
                .pipeline = {.shader = options.path,
                             .spirv_minor_version = (given[1] >> 8U) & 0xffU,
                             .required_subgroup_size = options.subgroup_size},
                .spirv = module.spirv};
  for (const std::string& setting : options.constants) specialize(bundle.pipeline, module, setting);
  DispatchBuilder builder(module, seed);
  for (const std::string& setting : options.buffers) builder.add_buffer(setting);
  for (const std::string& text : options.push_constants) builder.push(text);
  bundle.dispatch = std::move(builder).finish();
  bundle.dispatch.workgroups = groups_from(options.groups);
  if (!is_dispatched) {
    for (Buffer& buffer : bundle.dispatch.buffers) buffer.bytes.resize(std::max<size_t>(buffer.bytes.size(), 4));
  } else {
    require_complete(module, bundle);
  }
  return bundle;
}

Bundle fitted(Bundle bundle, const Capabilities& device) {
  const Limits& limits = device.limits;
  bundle.subgroup_sizes = {limits.subgroup_size, limits.min_subgroup_size, limits.max_subgroup_size};
  const ModuleInfo module = checked_module(bundle);
  Pipeline& pipeline = bundle.pipeline;
  pipeline.require_full_subgroups =
      !module.matrix_types.empty() ||
      module.workgroup_size[0] % (pipeline.required_subgroup_size != 0 ? pipeline.required_subgroup_size
                                                                       : std::max(limits.max_subgroup_size, 1U)) ==
          0;
  const bool has_workgroup_scope = std::ranges::count(module.matrix_types, Scope::workgroup, &MatrixType::scope) > 0;
  if (has_workgroup_scope && device.has(Feature::nv2_workgroup_scope)) pipeline.require({Feature::nv2_workgroup_scope});
  const FeatureSet plain = pipeline.features;
  for (const Feature feature : {Feature::maintenance1_properties2, Feature::nv2_flexible_dimensions}) {
    if (!device.has(feature) || misfit_of(bundle, device).empty()) continue;
    pipeline.features = plain;
    pipeline.require({feature});
  }
  return bundle;
}

bool take_edits(Bundle& bundle, const std::filesystem::path& folder) {
  const bool is_glsl = !bundle.glsl.empty();
  const std::filesystem::path file = folder / (is_glsl ? bundle_glsl_file : bundle_assembly_file);
  if (!exists(file)) return false;
  const std::string text = read_text_file(file, 16 * mebibyte);
  const uint32_t version = bundle.pipeline.spirv_minor_version;
  try {
    const Spirv module = is_glsl ? compile_glsl(text, {}, version) : assemble_listing(text, version);
    // Assembling numbers the ids anew.
    if (module == (is_glsl ? bundle.spirv : assemble_listing(disassemble(bundle.spirv), version))) return false;
    validate(module, true);
    bundle.spirv = module;
  } catch (const SuiteError& problem) {
    throw UsageError(fmt::format("{}: {}", file.string(), printable(problem.what())));
  }
  if (is_glsl) bundle.glsl = text;
  bundle.pipeline.shader = "edited";
  bundle.pipeline.defines.clear();
  return true;
}

void note_edits(Bundle bundle, const std::filesystem::path& folder) {
  bool is_edited = true;
  try {
    is_edited = take_edits(bundle, folder);
  } catch (const UsageError&) {
    is_edited = true;
  }
  if (is_edited)
    fmt::print(stderr,
               "coopcheck: the bundle's source no longer matches shader.spv, which is what is used; `coopcheck remake` "
               "takes edits\n");
}

std::optional<Tolerance> tolerance_from(const std::string& text) {
  if (text.empty()) return std::nullopt;
  const std::vector<std::string_view> parts = split(text, ',');
  const Tolerance tolerance{number_from<double>(parts[0], "a tolerance"),
                            parts.size() > 1 ? number_from<double>(parts[1], "a tolerance") : 0};
  if (parts.size() <= 2 && tolerance.absolute >= 0 && tolerance.relative >= 0) return tolerance;
  throw UsageError("--tolerance takes ABSOLUTE or ABSOLUTE,RELATIVE, neither of them negative");
}

}  // namespace coopcheck
