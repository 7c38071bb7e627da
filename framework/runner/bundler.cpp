#include "framework/runner/bundler.hpp"

#include <fmt/format.h>

#include "framework/bundle/bundle_file.hpp"
#include "framework/files/capability_file.hpp"
#include "framework/files/text.hpp"
#include "framework/judge/explain.hpp"
#include "framework/shader/flat_source.hpp"
#include "framework/shader/sources.hpp"

namespace coopcheck {
namespace {

constexpr size_t most_in_family = 3;
constexpr size_t most_in_run = 60;

using Files = std::map<std::string, std::string>;

bool deserves_bundle(const Case& test, const Result& result) {
  return test.pipeline && result.verdict.status == Status::fail && !result.expected;
}

void add_sources(const Bundle& bundle, Files& files) {
  for (const auto& [path, text] : sources_of(bundle.pipeline)) files["source/" + std::string(path)] = text;
  files["source/defines.glsl"] = define_lines(bundle.pipeline.defines);
  files["shader.spvasm"] = disassemble(bundle.spirv);
  if (const FlatSource flat = flat_source(bundle.pipeline, bundle.spirv); flat.is_glsl)
    files["shader.comp"] = flat.text;
}

constexpr std::string_view guide = R"(
shader.comp       the shader as one file of GLSL, unless only shader.spvasm can show it
shader.spv        the module that the driver got
elements.csv      each element that is checked, with what it must be and what it was
bundle.json       the pipeline, the push constants and the buffers; buffer N is binding N of set 0
device.json       what the device advertises

In this folder:
  coopcheck replay .                      runs it again
  coopcheck replay . --device reference   runs it on a strict interpreter that plays this device
  coopcheck export . --out case.c         writes one C file that needs only Vulkan
)";

// `frames` is empty if the dispatch never came back.
void add_outputs(const Dispatch& dispatch, const std::vector<Bytes>& frames, Files& files) {
  std::string& table = files["elements.csv"] = element_table_heading;
  for (size_t i = 0; i < dispatch.buffers.size(); ++i) {
    const Buffer& buffer = dispatch.buffers[i];
    std::span<const uint8_t> actual;
    if (!frames.empty()) actual = std::span(frames[i]).subspan(buffer.range_in_frame(), buffer.bytes.size());
    Bytes expected = buffer.bytes;
    for (const Check& check : buffer.checks) {
      const Matrix& ideal = check.expected.ideal;
      for (size_t element = 0; element < ideal.bits.values.size(); ++element) {
        const size_t address = check.addresses.values[element];
        if (address != nowhere) write_bits(expected, address, bytes_of(ideal.type), ideal.bits.values[element]);
      }
      table += element_table(check, actual);
    }
    if (!buffer.checks.empty()) files[fmt::format("buffer{}.expected.bin", i)].assign(expected.begin(), expected.end());
    if (!actual.empty() && (!buffer.checks.empty() || !std::ranges::equal(actual, buffer.bytes))) {
      files[fmt::format("buffer{}.actual.bin", i)].assign(actual.begin(), actual.end());
    }
  }
}

}  // namespace

void write_case_bundle(const std::filesystem::path& folder, const Target& target, const Case& test,
                       std::string_view rule, const RunOptions& options, const Outcome& outcome) {
  const Limits& limits = target.capabilities.limits;
  Random random(test.name, options.seed);
  Bundle bundle{.name = test.name,
                .device = target.slug,
                .driver = driver_of(target.capabilities.identity),
                .rule = std::string(rule),
                .kind = outcome.verdict.kind,
                .message = outcome.verdict.message,
                .seed = options.seed,
                .strict = options.strict,
                .subgroup_sizes = {limits.subgroup_size, limits.min_subgroup_size, limits.max_subgroup_size},
                .pipeline = *test.pipeline,
                .spirv = *outcome.module,
                .dispatch = test.prepare(random)};
  bundle.inspected = static_cast<bool>(bundle.dispatch.inspect);
  Files files{{"README.txt", fmt::format("{}\n{}", printable(account_of(bundle)), guide)},
              {bundle_device_file, capability_file_to_json({.slug = target.slug, .advertised = target.capabilities})}};
  add_sources(bundle, files);
  add_outputs(bundle.dispatch, outcome.frames, files);
  write_bundle(folder, bundle, std::move(files));
}

void Bundler::offer(const Target& target, const Case& test, Result& result, Outcome outcome) {
  if (!deserves_bundle(test, result)) return;
  if (bundled_ < most_in_run && by_family_[{result.device, test.family}] < most_in_family) {
    result.verdict.bundle = bundle_path(target.slug, test.name);
    outcome.verdict = result.verdict;
    writes_.push_back(std::async(std::launch::async, write_case_bundle,
                                 std::filesystem::path(options_->out) / result.verdict.bundle, target, test,
                                 test.family->traits.rule, *options_, std::move(outcome)));
  }
  recall(test, result);
}

void Bundler::recall(const Case& test, const Result& result) {
  if (!result.verdict.bundle.empty()) {
    ++bundled_;
    ++by_family_[{result.device, test.family}];
  } else if (deserves_bundle(test, result)) {
    ++omitted_;
  }
}

std::optional<std::string> Bundler::finish() {
  for (std::future<void>& write : std::exchange(writes_, {})) write.get();
  if (omitted_ == 0) return std::nullopt;
  return fmt::format("{} of {} failures have a bundle under failures/: the cap is {} for a family and {} for a run",
                     bundled_, bundled_ + omitted_, most_in_family, most_in_run);
}

}  // namespace coopcheck
