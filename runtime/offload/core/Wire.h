/// Turns plain data into bytes and back, for pipes and bundles. Both ends come
/// from one build, so the format has no versions.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_WIRE_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_WIRE_H

#include "runtime/offload/core/Code.h"
#include "runtime/offload/core/Failure.h"
#include <tuple>

namespace accfuzz::offload {

template <typename T>
struct Fields;

#define ACCFUZZ_WIRE_FIELDS(Type, ...)                                         \
  template <>                                                                  \
  struct Fields<Type> {                                                        \
    static auto of(auto &it) { return std::tie(__VA_ARGS__); }                 \
  }

ACCFUZZ_WIRE_FIELDS(Code, it.instructions, it.registers, it.arguments,
                    it.parameters);
ACCFUZZ_WIRE_FIELDS(Program, it.unsupported, it.host, it.texts, it.tracesLoops,
                    it.kernelCount, it.kernels, it.ptx);
ACCFUZZ_WIRE_FIELDS(TraceEvent, it.kind, it.detail);
ACCFUZZ_WIRE_FIELDS(OffloadResult, it.status, it.reason, it.output, it.trace,
                    it.tracesLoops, it.device);

template <typename T>
void encode(const T &value, std::string &bytes) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
  } else if constexpr (requires { value.size(); }) {
    encode(value.size(), bytes);
    for (const auto &element : value)
      encode(element, bytes);
  } else {
    std::apply([&](const auto &...field) { (encode(field, bytes), ...); },
               Fields<T>::of(value));
  }
}

template <typename T>
void decode(T &value, std::string_view &bytes) {
  auto require = [&](size_t size) {
    if (size > bytes.size())
      fault("the data is cut short");
  };
  if constexpr (std::is_trivially_copyable_v<T>) {
    require(sizeof value);
    bytes.copy(reinterpret_cast<char *>(&value), sizeof value);
    bytes.remove_prefix(sizeof value);
  } else if constexpr (requires { value.size(); }) {
    size_t size = 0;
    decode(size, bytes);
    require(size);
    value.resize(size);
    for (auto &element : value)
      decode(element, bytes);
  } else {
    std::apply([&](auto &...field) { (decode(field, bytes), ...); },
               Fields<T>::of(value));
  }
}

template <typename T>
std::string encoded(const T &value) {
  std::string bytes;
  encode(value, bytes);
  return bytes;
}

/// Throws a `Failure` if the bytes end too soon.
template <typename T>
T decoded(std::string_view bytes) {
  T value{};
  decode(value, bytes);
  return value;
}

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_WIRE_H
