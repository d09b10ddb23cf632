/// Our declarations of the driver, against the real ones.

#include "runtime/offload/cuda/Driver.h"
#include "gtest/gtest.h"

#ifndef ACCFUZZ_DRIVER_DOUBLE

TEST(Declarations, MatchCudaHeader) { GTEST_SKIP() << "no cuda.h"; }

#else

#include <cuda.h>

namespace accfuzz::offload::cuda {
namespace {

/// The type that we declare in place of one of theirs.
template <typename T>
struct Ours {
  using Type =
      std::conditional_t<std::is_enum_v<T> && sizeof(T) == sizeof(int), int, T>;
};
template <typename T>
struct Ours<T *> {
  using Type = typename Ours<T>::Type *;
};
template <>
struct Ours<void *> {
  using Type = void *;
};
template <>
struct Ours<const void *> {
  using Type = const void *;
};
template <typename Returned, typename... Parameters>
struct Ours<Returned(Parameters...)> {
  using Type =
      typename Ours<Returned>::Type(typename Ours<Parameters>::Type...);
};

#define ACCFUZZ_HANDLE(theirs, ours)                                           \
  template <>                                                                  \
  struct Ours<theirs> {                                                        \
    using Type = ours;                                                         \
  }
ACCFUZZ_HANDLE(CUcontext, Context);
ACCFUZZ_HANDLE(CUmodule, Module);
ACCFUZZ_HANDLE(CUfunction, Function);
ACCFUZZ_HANDLE(CUstream, StreamHandle);
ACCFUZZ_HANDLE(CUevent, Event);

#define ACCFUZZ_EXPANDED(symbol) ACCFUZZ_QUOTED(symbol)
#define ACCFUZZ_QUOTED(symbol) #symbol

TEST(Declarations, FunctionsMatchCudaHeader) {
  // cuda.h renames a function that has a newer version.
#define ACCFUZZ_CHECK(name, symbol, ...)                                       \
  EXPECT_STREQ(#symbol, ACCFUZZ_EXPANDED(symbol));                             \
  EXPECT_TRUE(                                                                 \
      (std::is_same_v<Ours<decltype(symbol)>::Type, Result(__VA_ARGS__)>))     \
      << #symbol;
  ACCFUZZ_CUDA_FUNCTIONS(ACCFUZZ_CHECK)
#undef ACCFUZZ_CHECK
}

TEST(Declarations, ConstantsMatchCudaHeader) {
#define ACCFUZZ_CHECK(name, theirs, value) EXPECT_EQ(name, int{theirs});
  ACCFUZZ_CUDA_CONSTANTS(ACCFUZZ_CHECK)
#undef ACCFUZZ_CHECK
}

} // namespace
} // namespace accfuzz::offload::cuda

#endif
