#include "framework/runner/bundler.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "framework/bundle/bundle_file.hpp"
#include "framework/files/capability_file.hpp"
#include "framework/judge/explain.hpp"
#include "framework/shader/sources.hpp"

namespace coopcheck {
namespace {

constexpr size_t most_in_family = 3;
constexpr size_t most_in_run = 60;

using Files = std::map<std::string, std::string>;

bool deserves_bundle(const Case& test, const Result& result) {
  return test.pipeline && result.verdict.status == Status::fail && !result.expected;
}

// GLSL includes "path", and assembly ${path}.
void add_sources_named_in(std::string_view text, Files& files) {
  static const RE2 mention(R"(["{]([\w/]+\.\w+)["}])");
  for (std::string path; RE2::FindAndConsume(&text, mention, &path);) {
    const auto source = shader_source(path);
    if (source && files.emplace("source/" + path, *source).second) add_sources_named_in(*source, files);
  }
}

void add_sources(const Pipeline& pipeline, Files& files) {
  add_sources_named_in(fmt::format("\"{}\"", pipeline.shader), files);
  std::string& defines = files["source/defines.glsl"];
  for (const auto& [name, value] : pipeline.defines) {
    defines += fmt::format("#define {} {}\n", name, value);
    add_sources_named_in(value, files);
  }
}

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

void fill_and_write(const std::filesystem::path& folder, Bundle bundle, const Prepare& prepare,
                    const std::vector<Bytes>& frames) {
  Random random(bundle.name, bundle.seed);
  bundle.dispatch = prepare(random);
  bundle.inspected = static_cast<bool>(bundle.dispatch.inspect);
  Files files{{"shader.spvasm", disassemble(bundle.spirv)}};
  add_sources(bundle.pipeline, files);
  add_outputs(bundle.dispatch, frames, files);
  write_bundle(folder, bundle, std::move(files));
}

}  // namespace

void Bundler::offer(const Target& target, const Case& test, Result& result, Outcome outcome) {
  if (!deserves_bundle(test, result)) return;
  if (bundled_ < most_in_run && by_family_[{result.device, test.family}] < most_in_family) {
    result.verdict.bundle = bundle_path(target.slug, test.name);
    const Limits& limits = target.capabilities.limits;
    Bundle bundle{.name = test.name,
                  .device = target.slug,
                  .driver = driver_of(target.capabilities.identity),
                  .rule = std::string(test.family->traits.rule),
                  .kind = result.verdict.kind,
                  .message = result.verdict.message,
                  .seed = options_->seed,
                  .strict = options_->strict,
                  .subgroup_sizes = {limits.subgroup_size, limits.min_subgroup_size, limits.max_subgroup_size},
                  .pipeline = *test.pipeline,
                  .spirv = *outcome.module};
    writes_.push_back(std::async(std::launch::async, fill_and_write,
                                 std::filesystem::path(options_->out) / result.verdict.bundle, std::move(bundle),
                                 test.prepare, std::move(outcome.frames)));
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
