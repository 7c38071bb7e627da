#include "framework/protocol/messages.hpp"

#include <bit>
#include <tuple>

#include "framework/protocol/stream.hpp"

namespace coopcheck::protocol {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers travel as they are in memory");

struct AnyMember {
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

template <class T, class... Members>
constexpr size_t member_count() {
  if constexpr (requires { T{Members{}..., AnyMember{}}; }) {
    return member_count<T, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

// References to all members of an aggregate, so that none is listed a second time or can be forgotten.
template <class T>
auto members_of(T& value) {
  constexpr size_t count = member_count<std::remove_const_t<T>>();
  static_assert(count <= 16);
#define COOPCHECK_IF_IT_HAS(number, ...) \
  if constexpr (count == (number)) {     \
    auto& [__VA_ARGS__] = value;         \
    return std::tie(__VA_ARGS__);        \
  }
  if constexpr (count == 0) return std::tie();
  COOPCHECK_IF_IT_HAS(1, a)
  COOPCHECK_IF_IT_HAS(2, a, b)
  COOPCHECK_IF_IT_HAS(3, a, b, c)
  COOPCHECK_IF_IT_HAS(4, a, b, c, d)
  COOPCHECK_IF_IT_HAS(5, a, b, c, d, e)
  COOPCHECK_IF_IT_HAS(6, a, b, c, d, e, f)
  COOPCHECK_IF_IT_HAS(7, a, b, c, d, e, f, g)
  COOPCHECK_IF_IT_HAS(8, a, b, c, d, e, f, g, h)
  COOPCHECK_IF_IT_HAS(9, a, b, c, d, e, f, g, h, i)
  COOPCHECK_IF_IT_HAS(10, a, b, c, d, e, f, g, h, i, j)
  COOPCHECK_IF_IT_HAS(11, a, b, c, d, e, f, g, h, i, j, k)
  COOPCHECK_IF_IT_HAS(12, a, b, c, d, e, f, g, h, i, j, k, l)
  COOPCHECK_IF_IT_HAS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  COOPCHECK_IF_IT_HAS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  COOPCHECK_IF_IT_HAS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  COOPCHECK_IF_IT_HAS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
#undef COOPCHECK_IF_IT_HAS
}

bool is_valid(Component value) { return static_cast<size_t>(value) < all_components.size(); }
bool is_valid(DeviceType value) { return value <= DeviceType::cpu; }
bool is_valid(EntryList value) { return value <= EntryList::properties2; }
bool is_valid(Feature value) { return static_cast<size_t>(value) < all_features().size(); }
bool is_valid(Problem value) { return value <= Problem::cannot_serve; }
bool is_valid(Route value) { return value <= Route::shader_binary; }
bool is_valid(Scope value) { return value == Scope::subgroup || value == Scope::workgroup; }
bool is_valid(Stage value) { return value <= Stage::shutting_down; }

template <class T>
concept Sequence = requires(T sequence) { sequence.resize(0); };
template <class T>
concept Choice = requires(T choice) { choice.index(); };
template <class T>
concept Array = requires { std::tuple_size<T>::value; };

template <class T>
void put(Bytes& out, const T& value) {
  const auto put_raw = [&](const void* data, size_t size) {
    out.insert(out.end(), static_cast<const uint8_t*>(data), static_cast<const uint8_t*>(data) + size);
  };
  if constexpr (std::is_scalar_v<T>) {
    put_raw(&value, sizeof value);
  } else if constexpr (std::is_same_v<T, FeatureSet>) {
    put(out, value.list());
  } else if constexpr (Sequence<T>) {
    put(out, static_cast<uint32_t>(value.size()));
    if constexpr (std::is_integral_v<typename T::value_type>) {
      put_raw(value.data(), value.size() * sizeof(typename T::value_type));
    } else {
      for (const auto& element : value) put(out, element);
    }
  } else if constexpr (Choice<T>) {
    put(out, static_cast<uint8_t>(value.index()));
    std::visit([&](const auto& chosen) { put(out, chosen); }, value);
  } else if constexpr (Array<T>) {
    for (const auto& element : value) put(out, element);
  } else {
    std::apply([&](const auto&... members) { (put(out, members), ...); }, members_of(value));
  }
}

// Believes no length until it has seen the bytes.
class Reader {
 public:
  explicit Reader(std::span<const uint8_t> bytes) : rest_(bytes) {}

  template <class T>
  T whole() {
    T value = take<T>();
    if (!rest_.empty()) throw Malformed("a message goes on after its end");
    return value;
  }

 private:
  std::span<const uint8_t> take_raw(uint64_t size) {
    if (size > rest_.size()) throw Malformed("a message ends too soon");
    const auto taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  template <class T>
  T take_sequence() {
    using Element = typename T::value_type;
    const uint64_t count = take<uint32_t>();
    T sequence;
    if constexpr (std::is_integral_v<Element>) {
      const auto bytes = take_raw(count * sizeof(Element));
      sequence.resize(count);
      std::ranges::copy(bytes, reinterpret_cast<uint8_t*>(sequence.data()));
    } else {
      if (count > most_entries + 16) throw Malformed("a message has a list that is too long");
      while (sequence.size() < count) sequence.push_back(take<Element>());
    }
    return sequence;
  }

  template <class T, size_t index = 0>
  T take_choice(uint8_t chosen) {
    if constexpr (index == std::variant_size_v<T>) {
      throw Malformed("a message is of no known kind");
    } else {
      return chosen == index ? T(take<std::variant_alternative_t<index, T>>()) : take_choice<T, index + 1>(chosen);
    }
  }

  template <class T>
  T take() {
    T value{};
    if constexpr (std::is_same_v<T, bool>) {
      value = take<uint8_t>() != 0;
    } else if constexpr (std::is_scalar_v<T>) {
      std::memcpy(&value, take_raw(sizeof value).data(), sizeof value);
    } else if constexpr (std::is_same_v<T, FeatureSet>) {
      for (const Feature feature : take<std::vector<Feature>>()) value.add(feature);
    } else if constexpr (Sequence<T>) {
      value = take_sequence<T>();
    } else if constexpr (Choice<T>) {
      value = take_choice<T>(take<uint8_t>());
    } else if constexpr (Array<T>) {
      for (auto& element : value) element = take<typename T::value_type>();
    } else {
      std::apply([this]<class... Members>(Members&... members) { ((members = this->take<Members>()), ...); },
                 members_of(value));
    }
    if constexpr (std::is_enum_v<T>) {
      if (!is_valid(value)) throw Malformed("a message has an unknown value");
    }
    return value;
  }

  std::span<const uint8_t> rest_;
};

template <class Message>
Bytes encoded(const Message& message) {
  Bytes out;
  put(out, message);
  return out;
}

template <class Message>
Message decoded(std::span<const uint8_t> bytes) {
  auto message = Reader(bytes).whole<Message>();
  if (message.thread > last_thread) throw Malformed("a message is on no known thread");
  return message;
}

}  // namespace

Bytes encode(const Request& request) { return encoded(request); }
Bytes encode(const Reply& reply) { return encoded(reply); }
Request decode_request(std::span<const uint8_t> bytes) { return decoded<Request>(bytes); }
Reply decode_reply(std::span<const uint8_t> bytes) { return decoded<Reply>(bytes); }

}  // namespace coopcheck::protocol
