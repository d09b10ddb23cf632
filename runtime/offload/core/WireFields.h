/// What of a compiled program and its result travels between processes.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_CORE_WIREFIELDS_H
#define ACCFUZZ_RUNTIME_OFFLOAD_CORE_WIREFIELDS_H

#include "runtime/offload/Result.h"
#include "runtime/offload/core/Code.h"
#include "support/portable/Wire.h"

namespace accfuzz {

ACCFUZZ_WIRE_FIELDS(offload::Code, it.instructions, it.registers, it.arguments,
                    it.parameters);
ACCFUZZ_WIRE_FIELDS(offload::Program, it.unsupported, it.host, it.texts,
                    it.tracesLoops, it.kernelCount, it.kernels, it.ptx);
ACCFUZZ_WIRE_FIELDS(TraceEvent, it.kind, it.detail);
ACCFUZZ_WIRE_FIELDS(OffloadResult, it.status, it.reason, it.output, it.trace,
                    it.tracesLoops, it.device);

} // namespace accfuzz

#endif // ACCFUZZ_RUNTIME_OFFLOAD_CORE_WIREFIELDS_H
