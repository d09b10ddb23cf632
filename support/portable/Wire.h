/// Turns plain data into bytes and back, for child processes, bundles and
/// grammars. Both ends come from one build, so the format has no versions.

#ifndef ACCFUZZ_SUPPORT_PORTABLE_WIRE_H
#define ACCFUZZ_SUPPORT_PORTABLE_WIRE_H

#include <stdexcept>
#include <string>
#include <tuple>

namespace accfuzz {

template <typename T>
struct WireFields {
  static auto of(auto &pair) { return std::tie(pair.first, pair.second); }
};

/// Lists the members of a struct, which the arguments call `it`.
#define ACCFUZZ_WIRE_FIELDS(Type, ...)                                         \
  template <>                                                                  \
  struct WireFields<Type> {                                                    \
    static auto of(auto &it) { return std::tie(__VA_ARGS__); }                 \
  }

template <typename T>
void encode(const T &value, std::string &bytes) {
  if constexpr (requires { value.has_value(); }) {
    encode(value.has_value(), bytes);
    if (value)
      encode(*value, bytes);
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
  } else if constexpr (requires { value.size(); }) {
    encode(value.size(), bytes);
    if constexpr (std::is_same_v<T, std::string>)
      bytes += value;
    else
      for (const auto &element : value)
        encode(element, bytes);
  } else {
    std::apply([&](const auto &...field) { (encode(field, bytes), ...); },
               WireFields<T>::of(value));
  }
}

/// Throws `std::length_error` if the bytes end too soon.
inline std::string_view takeBytes(std::string_view &bytes, size_t size) {
  if (size > bytes.size())
    throw std::length_error("the data is cut short");
  bytes.remove_prefix(size);
  return {bytes.data() - size, size};
}

template <typename T>
T decode(std::string_view &bytes) {
  T value{};
  if constexpr (requires { value.has_value(); }) {
    if (decode<bool>(bytes))
      value = decode<typename T::value_type>(bytes);
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    takeBytes(bytes, sizeof value)
        .copy(reinterpret_cast<char *>(&value), sizeof value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = takeBytes(bytes, decode<size_t>(bytes));
  } else if constexpr (requires { typename T::mapped_type; }) {
    for (auto size = decode<size_t>(bytes); size > 0; --size)
      value.insert(
          decode<std::pair<typename T::key_type, typename T::mapped_type>>(
              bytes));
  } else if constexpr (requires { value.size(); }) {
    for (auto size = decode<size_t>(bytes); size > 0; --size)
      value.insert(value.end(), decode<typename T::value_type>(bytes));
  } else {
    std::apply([&]<typename... Field>(
                   Field &...field) { ((field = decode<Field>(bytes)), ...); },
               WireFields<T>::of(value));
  }
  return value;
}

template <typename T>
std::string encoded(const T &value) {
  std::string bytes;
  encode(value, bytes);
  return bytes;
}

template <typename T>
T decoded(std::string_view bytes) {
  return decode<T>(bytes);
}

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_PORTABLE_WIRE_H
