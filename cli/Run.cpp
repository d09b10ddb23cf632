#include "cli/Command.h"
#include "runtime/Interpreter.h"
#include "runtime/host/HostBackend.h"
#include "runtime/offload/Offload.h"
#include "triage/Inputs.h"

using namespace llvm;

namespace accfuzz {

static Execution offload(mlir::Operation *module, Backend backend,
                         const std::string &file) {
  warn("running on " + orFail(describeDevice(backend)));
  OffloadResult result = runOffloaded(module, {.backend = backend})[0];
  if (result.status != OffloadResult::Status::Finished) {
    outs() << result.output;
    fail(file + ": " + result.reason);
  }
  return {.output = result.output, .trace = result.trace};
}

ExitStatus runRun(const Command &command) {
  enum class Runner { Reference, Host, Cpu, Cuda };
  cl::sub sub(command.flags);
  cl::opt<std::string> file(cl::Positional, cl::Required, sub,
                            cl::desc("FILE"));
  cl::opt<Runner> backend(
      "backend", sub, cl::init(Runner::Reference), cl::desc("What runs it"),
      cl::values(
          clEnumValN(Runner::Reference, "reference",
                     "the interpreter (default)"),
          clEnumValN(Runner::Host, "host", "MLIR's lowering and JIT"),
          clEnumValN(Runner::Cpu, "cpu", "GPU kernels on a simulated device"),
          clEnumValN(Runner::Cuda, "cuda", "GPU kernels on an NVIDIA GPU")));
  cl::opt<Device> device(
      "device-type", sub, cl::init(Device::Nvidia),
      cl::desc("Whose clauses the interpreter follows"),
      cl::values(clEnumValN(Device::Nvidia, "nvidia", "(default)"),
                 clEnumValN(Device::Radeon, "radeon", ""),
                 clEnumValN(Device::Multicore, "multicore", ""),
                 clEnumValN(Device::Host, "host", "")));
  cl::opt<uint64_t> steps(
      "steps", sub, cl::init(100'000'000), cl::value_desc("N"),
      cl::desc("The interpreter's step limit (default: 100000000)"));
  cl::opt<bool> trace(
      "trace", sub,
      cl::desc("Print transfers, launches and waits to standard error"));
  command.parse();

  std::vector<Chunk> chunks =
      orFail(splitIntoChunks(file, orFail(readInput(file))));
  if (chunks.size() > 1)
    fail(file + ": has " + Twine(chunks.size()) +
         " chunks, and only one program can be run");
  Session session(command.dialects[0]);
  Verdict verdict = Examiner{session}.judge(chunks[0].contents, {});
  if (verdict.failure)
    fail(file + ": " + verdict.failure.message);
  if (!verdict.wasAccepted())
    fail(file + ": " +
         (verdict.faults.empty() ? verdict.rejection
                                 : verdict.faults[0].signature()));
  OwnedOp module = session.parse(chunks[0].contents);

  Execution execution;
  if (backend == Runner::Reference)
    execution = interpret(module.get(), {.device = device, .stepLimit = steps});
  else if (backend == Runner::Host)
    execution = runOnHost(module.get());
  else
    execution =
        offload(module.get(),
                backend == Runner::Cuda ? Backend::Cuda : Backend::Cpu, file);
  for (const TraceEvent &event : execution.trace)
    if (trace)
      errs() << toString(event) << "\n";
  outs() << execution.output;
  if (!execution.finished())
    fail(file + ": " + toString(execution.status) + ": " + execution.reason);
  for (const std::string &value : execution.returned)
    outs() << value << "\n";
  return NothingFound;
}

} // namespace accfuzz
