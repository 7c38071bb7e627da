#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "framework/protocol/messages.hpp"
#include "framework/protocol/stream.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/fixtures.hpp"

namespace coopcheck::protocol {
namespace {

size_t any_below(size_t limit) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, limit)); }

Bytes stream_of(const std::vector<Bytes>& messages) {
  StreamWriter writer;
  Bytes stream;
  for (const Bytes& message : messages) std::ranges::copy(writer.wrap(message), std::back_inserter(stream));
  return stream;
}

struct Heard {
  std::vector<Bytes> messages;
  std::string problem;
};

Heard hear(std::span<const uint8_t> stream, size_t piece) {
  StreamReader reader;
  Heard heard;
  try {
    for (size_t at = 0; at < stream.size(); at += piece) {
      reader.feed(stream.subspan(at, std::min(piece, stream.size() - at)));
      while (const auto message = reader.next()) heard.messages.emplace_back(message->begin(), message->end());
    }
  } catch (const Malformed& malformed) {
    heard.problem = malformed.what();
  }
  return heard;
}

bool is_start_of(const std::vector<Bytes>& part, const std::vector<Bytes>& whole) {
  return part.size() < whole.size() && std::equal(part.begin(), part.end(), whole.begin());
}

std::vector<Bytes> any_messages() { return *rc::gen::nonEmpty<std::vector<Bytes>>(); }

TEST(Stream, MessagesArriveWholeInPiecesOfAnySize) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<Bytes> messages = any_messages();
    const Heard heard = hear(stream_of(messages), 1 + any_below(100));
    RC_ASSERT(heard.problem.empty());
    RC_ASSERT(heard.messages == messages);
  }));
}

TEST(Stream, ATruncatedOneGivesOnlyItsWholeMessages) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<Bytes> messages = any_messages();
    const Bytes stream = stream_of(messages);
    RC_ASSERT(is_start_of(hear(std::span(stream).first(any_below(stream.size())), 7).messages, messages));
  }));
}

TEST(Stream, ADamagedByteIsRefusedWithNoFurtherInput) {
  EXPECT_TRUE(rc::check([] {
    std::vector<Bytes> messages = any_messages();
    // Longer than any greeting.
    messages.emplace_back(100);
    Bytes stream = stream_of(messages);
    stream[any_below(stream.size())] ^= static_cast<uint8_t>(1 + any_below(255));
    const Heard heard = hear(stream, 1 + any_below(100));
    RC_ASSERT(!heard.problem.empty());
    RC_ASSERT(is_start_of(heard.messages, messages));
  }));
}

TEST(Stream, AMissingMessageIsNoticed) {
  StreamWriter writer;
  Bytes stream = writer.wrap(Bytes{1});
  writer.wrap(Bytes{2});
  std::ranges::copy(writer.wrap(Bytes{3}), std::back_inserter(stream));
  EXPECT_THAT(hear(stream, 1).problem, testing::HasSubstr("garbled"));
}

TEST(Messages, CapabilitiesArriveWithEveryMember) {
  Capabilities device = device_with({f16_entry, s8_entry});
  device.identity = {"name", DeviceType::cpu, 1, 2, 3, 4, 5, "driver", "\xff info"};
  device.flexible_entries = {s8_entry};
  device.properties2 = {{Scope::workgroup, 64, 32, true, {f16_entry}}};
  device.unknown_entries = {"odd"};
  const Reply reply = decode_reply(encode(Reply{7, Answer{.content = Description{device}}}));
  EXPECT_EQ(reply.thread, 7);
  EXPECT_TRUE(std::get<Description>(std::get<Answer>(reply.body).content).capabilities == device);
}

template <class Decode>
void expect_bounded(const Bytes& sound, Decode decode) {
  EXPECT_EQ(encode(decode(sound)), sound);
  EXPECT_TRUE(rc::check([&] {
    RC_ASSERT_THROWS_AS(decode(std::span(sound).first(any_below(sound.size()))), Malformed);
    Bytes changed = sound;
    changed[any_below(changed.size())] = *rc::gen::element<uint8_t>(0, 1, 0x7f, 0xff);
    size_t size = 0;
    try {
      size = encode(decode(changed)).size();
    } catch (const Malformed&) {
      return;
    }
    RC_ASSERT(size <= sound.size());
  }));
}

TEST(Messages, AChangedOneIsRefusedOrHoldsNoMoreThanItsBytes) {
  expect_bounded(
      encode(Reply{1, Answer{Problem::refused, "no", {{true, "id", "text"}}, Description{device_with({f16_entry})}}}),
      decode_reply);
  expect_bounded(encode(Request{1, CreatePipeline{{Feature::float8}, {1, 2, 3}, {{0, true}}, {{4, 5}}, 32}}),
                 decode_request);
  expect_bounded(encode(Request{1, RunDispatch{{image_of("in", Bytes(20, 1), 4)}, {1, 2}, {{8, 0}}, {1, 2, 3}}}),
                 decode_request);
}

TEST(Patches, TheAgentMakesTheFrameThatTheJudgeExpects) {
  EXPECT_TRUE(rc::check([](const std::string& name, const Bytes& data, bool is_canvas, uint8_t offset) {
    Bytes range(data.size() + any_below(5000), UINT8_MAX);
    if (is_canvas) fill_with_noise(range, canvas_noise(name, 0));
    std::ranges::copy(data, range.begin() + static_cast<ptrdiff_t>(any_below(range.size() - data.size() + 1)));
    const BufferImage image = image_of(name, range, offset);
    RC_ASSERT(frame_of(image) == framed(range, offset, guard_noise(name)));
    // The fill does not travel.
    RC_ASSERT(range.size() < 1000 || image.content.bytes.size() < data.size() + 16);
  }));
}

TEST(Patches, NoneReachesOutsideItsBuffer) {
  Bytes bytes(8);
  for (const Patch& patch : {Patch{{7, 2}, {1, 2}}, Patch{{UINT32_MAX, 2}, {1, 2}}, Patch{{0, 3}, {1, 2}},
                             Patch{{0}, {}}, Patch{{0, 1}, {1, 2}}}) {
    EXPECT_THROW(apply_patch(patch, bytes), Malformed);
  }
}

}  // namespace
}  // namespace coopcheck::protocol
