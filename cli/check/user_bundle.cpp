#include "cli/check/user_bundle.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <charconv>
#include <cmath>
#include <ranges>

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

template <class Number>
Number number_from(std::string_view text, std::string_view what) {
  text = trimmed(text);
  Number value{};
  std::from_chars_result parsed{};
  if constexpr (std::is_integral_v<Number>) {
    const bool is_hex = text.starts_with("0x");
    parsed = std::from_chars(text.data() + (is_hex ? 2 : 0), text.data() + text.size(), value, is_hex ? 16 : 10);
  } else {
    parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  }
  if (parsed.ec == std::errc{} && parsed.ptr == text.data() + text.size()) return value;
  throw UsageError(fmt::format("{:.80?} is not {}", text, what));
}

uint64_t bits_from(Component type, std::string_view text) {
  const std::string what = fmt::format("a value of {}", name_of(type));
  if (is_float(type)) {
    const auto value = number_from<double>(text, what);
    if (std::isfinite(rounded(type, value)) || !std::isfinite(value)) return encode(type, value);
  } else if (is_signed_integer(type)) {
    const auto value = number_from<int64_t>(text, what);
    const uint64_t bits = static_cast<uint64_t>(value) & bit_mask(type);
    if (integer_value(type, bits) == value) return bits;
  } else if (const auto value = number_from<uint64_t>(text, what); value <= bit_mask(type)) {
    return value;
  }
  throw UsageError(fmt::format("{:.80?} is not {}", text, what));
}

uint64_t random_bits(Component type, Random& random) {
  if (is_float(type)) return encode(type, (2 * random.fraction()) - 1);
  return static_cast<uint64_t>(random.between(0, 255) - (is_signed_integer(type) ? 128 : 0)) & bit_mask(type);
}

struct Data {
  Component type{};
  Bytes bytes;
};

// TYPE:V,V,... or TYPE:zero:COUNT or TYPE:random:COUNT or TYPE:@FILE.
Data data_from(std::string_view text, Random random) {
  const std::string_view name = text.substr(0, text.find(':'));
  const auto* const type = std::ranges::find(all_components, name, [](Component each) { return name_of(each); });
  if (type == all_components.end() || name == text) {
    throw UsageError(fmt::format("{:.80?} must start with a type and a colon, such as f16: or u32:", text));
  }
  text.remove_prefix(name.size() + 1);
  const uint32_t size = bytes_of(*type);
  if (text.starts_with('@')) {
    const std::string content = read_file(text.substr(1), size_t{most_users_elements} * size);
    if (!content.empty() && content.size() % size == 0) return {*type, {content.begin(), content.end()}};
    throw UsageError(fmt::format("{} has {} bytes, which is no array of {}", text.substr(1), content.size(), name));
  }
  const bool is_zero = text.starts_with("zero:");
  const bool is_list = !is_zero && !text.starts_with("random:");
  const std::vector<std::string_view> values = split(text, ',');
  const size_t count = is_list ? values.size() : number_from<size_t>(text.substr(text.find(':') + 1), "a count");
  if (count == 0 || count > most_users_elements)
    throw UsageError(fmt::format("a count must be from 1 to {}", most_users_elements));
  Data data{*type, Bytes(count * size)};
  for (size_t i = 0; i < count && !is_zero; ++i) {
    write_bits(data.bytes, i * size, size, is_list ? bits_from(*type, values[i]) : random_bits(*type, random));
  }
  return data;
}

std::pair<std::string, std::string> sides_of(const std::string& setting) {
  const size_t equals = setting.find('=');
  return {setting.substr(0, equals), equals == std::string::npos ? "" : setting.substr(equals + 1)};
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
    if (RE2::PartialMatch(text, R"((?m)^\s*OpCapability\s)")) return assemble(text, {}, 6);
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
    throw UsageError(
        fmt::format("--spec {}: the shader's constants are {}", setting, std::views::keys(module.constants)));
  }
  const Component type = found->second.value_or(Component::u32);
  if (bytes_of(type) != 4) throw UsageError(fmt::format("--spec {}: only constants of 32 bits can be given", setting));
  const std::map<std::string, std::string> truths{{"true", "1"}, {"1", "1"}, {"false", "0"}, {"0", "0"}};
  if (!found->second && !truths.contains(value))
    throw UsageError(fmt::format("--spec {}: it is true or false", setting));
  pipeline.specialize(found->first, static_cast<uint32_t>(bits_from(type, found->second ? value : truths.at(value))));
}

std::string name_of(const UserBinding& buffer) {
  return buffer.set == 0 ? fmt::to_string(buffer.binding) : fmt::format("{}.{}", buffer.set, buffer.binding);
}

// Those that the user has not given are empty.
std::vector<Buffer> buffers_for(const UserModule& module, const CheckOptions& options, uint64_t seed) {
  std::vector<Buffer> buffers(module.bindings.size());
  size_t elements = 0;
  for (const std::string& setting : options.buffers) {
    const auto [where, text] = sides_of(setting);
    const std::string place = where.starts_with("0.") ? where.substr(2) : where;
    const auto found = std::ranges::find(module.bindings, place, [](const UserBinding& each) { return name_of(each); });
    if (found == module.bindings.end()) throw UsageError(fmt::format("the shader has no buffer at {:.80?}", where));
    Buffer& buffer = buffers[static_cast<size_t>(found - module.bindings.begin())];
    if (!buffer.bytes.empty()) throw UsageError(fmt::format("--buffer {} is given twice", place));
    Data data = data_from(text, Random(place, seed));
    const uint32_t size = bytes_of(data.type);
    const auto count = static_cast<uint32_t>(data.bytes.size() / size);
    elements += count;
    if (elements > most_users_elements)
      throw UsageError(fmt::format("the buffers may have {} elements in all", most_users_elements));
    const std::string label = found->name.empty() ? "buffer " + place : printable_line(found->name);
    const Addresses addresses = tabulate(1, count, [&](uint32_t, uint32_t i) { return size_t{i} * size; });
    buffer = {label, std::move(data.bytes), {{label, addresses, {.ideal = {data.type}}}}};
  }
  return buffers;
}

Bytes push_constants_from(const CheckOptions& options, uint64_t seed) {
  Bytes bytes;
  for (const std::string& text : options.push_constants) {
    const Data data = data_from(text, Random(text, seed));
    bytes.resize(round_up(bytes.size(), size_t{bytes_of(data.type)}));
    bytes.insert(bytes.end(), data.bytes.begin(), data.bytes.end());
  }
  if (bytes.size() > push_constant_bytes) throw UsageError("there is room for 128 bytes of push constants");
  return bytes;
}

void require_complete(const UserModule& module, const Dispatch& dispatch) {
  std::string wants;
  for (size_t i = 0; i < module.bindings.size(); ++i) {
    if (!dispatch.buffers[i].bytes.empty()) continue;
    wants += fmt::format("\n  --buffer {}=TYPE:DATA   {}", name_of(module.bindings[i]),
                         printable_line(module.bindings[i].name));
  }
  // The block's size may count some padding at its end.
  const size_t pushed = dispatch.push_constants.size();
  if (!module.push_constants.empty() &&
      (pushed <= module.last_push_offset || round_up(pushed, size_t{16}) < inspect_module(module.spirv).pushed_bytes)) {
    wants += printable(fmt::format("\n  --push TYPE:V,V,...   {}", fmt::join(module.push_constants, ", ")));
  }
  if (wants.empty()) return;
  throw UsageError("the shader also wants:" + wants + "\nDATA is V,V,... or zero:COUNT or random:COUNT or @FILE.");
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

Bundle user_bundle(const CheckOptions& options, uint64_t seed) {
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
  bundle.dispatch.buffers = buffers_for(module, options, seed);
  bundle.dispatch.push_constants = push_constants_from(options, seed);
  bundle.dispatch.workgroups = groups_from(options.groups);
  require_complete(module, bundle.dispatch);
  return bundle;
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
