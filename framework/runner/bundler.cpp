#include "framework/runner/bundler.hpp"

#include <fmt/format.h>

#include "framework/bundle/replay.hpp"
#include "framework/files/capability_file.hpp"
#include "framework/files/text.hpp"
#include "framework/judge/explain.hpp"
#include "framework/model/citation.hpp"
#include "framework/os/os.hpp"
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
  const FlatSource flat = flat_source(bundle.pipeline, bundle.spirv, bundle.glsl);
  if (flat.is_glsl) files[bundle_glsl_file] = flat.text;
  files[bundle_assembly_file] = disassemble(bundle.spirv);
  if (!shader_source(bundle.pipeline.shader)) return;
  for (const auto& [path, text] : sources_of(bundle.pipeline)) files["source/" + std::string(path)] = text;
  files["source/defines.glsl"] = define_lines(bundle.pipeline.defines);
}

constexpr std::string_view guide = R"(
shader.comp       the shader as one file of GLSL, unless only shader.spvasm can show it
shader.spv        the module that the driver got
elements.csv      each element that is checked, with what it must be and what it was
bundle.json       the pipeline, the push constants and the buffers; buffer N is binding N of set 0
device.json       what the device advertises
driver.log        what the driver printed, if anything
statistics.txt    with disassembly.txt, what the driver compiled, if it tells

In this folder:
  coopcheck replay .                      runs it again
  coopcheck replay . --device reference   runs it on a strict interpreter that plays this device
  coopcheck reduce . --out smaller        shrinks it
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

Bundle bundle_of(const Target& target, const Case& test, const Spirv& module, const RunOptions& options) {
  const Limits& limits = target.capabilities.limits;
  Random random(test.name, options.seed);
  Bundle bundle{.name = test.name,
                .rule = cited(rules_of(test)),
                .seed = options.seed,
                .strict = options.strict,
                .subgroup_sizes = {limits.subgroup_size, limits.min_subgroup_size, limits.max_subgroup_size},
                .pipeline = *test.pipeline,
                .spirv = module,
                .dispatch = test.prepare(random),
                .disputed = test.disputed};
  bundle.inspected = static_cast<bool>(bundle.dispatch.inspect);
  return bundle;
}

void BundleWriter::write(const OutputFolder& out, const std::string& place, Bundle bundle, const Outcome& outcome) {
  bundle.device = target_->slug;
  bundle.driver = driver_of(target_->capabilities.identity);
  bundle.kind = outcome.verdict.kind;
  bundle.message = outcome.verdict.message;
  if (bundle.disputed.empty()) bundle.disputed = outcome.disputed;
  const auto [statistics, disassembly] = compiled_code_of(bundle);
  Files files{
      {"README.txt", fmt::format("{}\n{}", printable(account_of(bundle)), guide)},
      {bundle_device_file, capability_file_to_json({.slug = target_->slug, .advertised = target_->capabilities})},
      {"driver.log", outcome.log},
      {"statistics.txt", statistics},
      {"disassembly.txt", disassembly}};
  std::erase_if(files, [](const auto& file) { return file.second.empty(); });
  add_sources(bundle, files);
  add_outputs(bundle.dispatch, outcome.frames, files);
  write_bundle(out, place, bundle, std::move(files));
}

// In an agent of its own, since asking for it may change what a driver compiles.
protocol::CompiledCode BundleWriter::compiled_code_of(const Bundle& bundle) {
  if (bundle.kind != FailureKind::mismatch || options_->in_process) return {};
  const Case test = replayed_case(bundle, target_->capabilities);
  if (!test.pipeline) return {};
  const Module module = module_for(test.pipeline, target_->capabilities, std::make_shared<Spirv>(bundle.spirv));
  const std::scoped_lock lock(mutex_);
  try {
    if (!session_) session_.emplace(*target_, *options_, [] { return os::interruption() != 0; });
    return session_->compiled_code_of(module);
  } catch (const AgentEnded&) {
    session_.reset();
  } catch (const UsageError&) {
    session_.reset();
  }
  return {};
}

void Bundler::offer(const Target& target, const Case& test, Result& result, Outcome outcome) {
  if (!deserves_bundle(test, result)) return;
  if (bundled_ < most_in_run && by_family_[{result.device, test.family}] < most_in_family) {
    result.verdict.bundle = out_->unused(bundle_path(target.slug, test.name));
    outcome.verdict = result.verdict;
    BundleWriter& writer = writers_.try_emplace(&target, target, *options_).first->second;
    writes_.push_back(std::async(std::launch::async, [this, &writer, &target, &test, failed = std::move(outcome)] {
      writer.write(*out_, failed.verdict.bundle, bundle_of(target, test, *failed.module, *options_), failed);
    }));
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
