#include "framework/bundle/replay.hpp"
#include "framework/judge/judge.hpp"
#include "framework/runner/bundler.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::bundle_test {
namespace {

// All that the judge goes by.
auto substance_of(const Dispatch& dispatch) {
  std::vector<std::tuple<uint32_t, Exempt>> buffers;
  std::vector<std::tuple<std::string, Addresses, Matrix, Bounds, Bounds, Grid<uint64_t>, std::string, bool>> checks;
  for (const Buffer& buffer : dispatch.buffers) {
    buffers.emplace_back(buffer.descriptor_offset, buffer.exempt);
    for (const auto& [label, addresses, x] : buffer.checks) {
      checks.emplace_back(label, addresses, x.ideal, x.allowed, x.preferred, x.alternative, x.alternative_warning,
                          x.policy);
    }
  }
  std::vector<std::pair<uint32_t, uint32_t>> patches;
  patches.reserve(dispatch.addresses.size());
  for (const AddressPatch& patch : dispatch.addresses) patches.emplace_back(patch.offset, patch.buffer);
  return std::tuple(framed_buffers(dispatch), buffers, checks, patches, dispatch.push_constants, dispatch.workgroups,
                    static_cast<bool>(dispatch.inspect));
}

using Bundling = InFolder;

TEST_F(Bundling, ACrashOfAnyFamilyReplaysAsItsCase) {
  const Target target{.slug = "gpu", .capabilities = device_with({f16_entry, s8_entry})};
  const RunOptions options{.out = folder, .seed = 7};
  size_t replayed = 0;
  for (const Family* family : all_families()) {
    const std::vector<Case> cases = family->cases(target.capabilities);
    const Case& test = cases[cases.size() / 2];
    if (!test.pipeline) continue;
    SCOPED_TRACE(test.name);
    Result result{target.slug, test.name, failure(FailureKind::crash, "it died"), false};
    const OutputFolder out(options.out, "run");
    Bundler bundler(out, options);
    bundler.offer(target, test, result, {.module = module_for(test.pipeline, target.capabilities).spirv});
    bundler.finish();

    const Case again = replayed_case(read_bundle(folder / result.verdict.bundle), target.capabilities);
    ASSERT_EQ(again.unsupported, "");
    Pipeline stored = *test.pipeline;
    stored.matrices.clear();
    EXPECT_TRUE(*again.pipeline == stored);
    Random random(test.name, options.seed);
    const Dispatch original = test.prepare(random);
    EXPECT_TRUE(substance_of(again.prepare(random)) == substance_of(original));
    ++replayed;
  }
  EXPECT_GT(replayed, all_families().size() / 2);
}

}  // namespace
}  // namespace coopcheck::bundle_test
