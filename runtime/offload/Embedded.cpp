#include "runtime/offload/Embedded.h"

#define ACCFUZZ_EMBED(name, path)                                              \
  asm(".pushsection .rodata\n" #name "Begin: .incbin \"" path "\"\n" #name     \
      "End:\n.popsection");                                                    \
  extern "C" const char name##Begin[], name##End[]

ACCFUZZ_EMBED(accfuzzRunner, ACCFUZZ_RUNNER);
ACCFUZZ_EMBED(accfuzzScript, ACCFUZZ_SCRIPT);

namespace accfuzz::offload {

std::string_view runnerExecutable() {
  return {+accfuzzRunnerBegin, +accfuzzRunnerEnd};
}

std::string_view gpuCheckScript() {
  return {+accfuzzScriptBegin, +accfuzzScriptEnd};
}

} // namespace accfuzz::offload
