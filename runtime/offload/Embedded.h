/// The files that the build put into this library.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_EMBEDDED_H
#define ACCFUZZ_RUNTIME_OFFLOAD_EMBEDDED_H

#include <string_view>

namespace accfuzz::offload {

std::string_view runnerExecutable();
std::string_view gpuCheckScript();

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_EMBEDDED_H
