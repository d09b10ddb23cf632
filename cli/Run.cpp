#include "cli/Command.h"
#include "runtime/Interpreter.h"
#include "runtime/host/HostBackend.h"
#include "triage/Inputs.h"

using namespace llvm;

namespace accfuzz {

ExitStatus runRun(const Command &command) {
  enum class Backend { Reference, Host };
  cl::sub sub(command.flags);
  cl::opt<std::string> file(cl::Positional, cl::Required, sub,
                            cl::desc("FILE"));
  cl::opt<Backend> backend(
      "backend", sub, cl::init(Backend::Reference), cl::desc("What runs it"),
      cl::values(clEnumValN(Backend::Reference, "reference",
                            "the interpreter (default)"),
                 clEnumValN(Backend::Host, "host", "MLIR's lowering and JIT")));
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
  Verdict verdict = orFail(Examiner{session}.judge(chunks[0].contents, {}));
  if (!verdict.wasAccepted())
    fail(file + ": " +
         (verdict.faults.empty() ? verdict.rejection
                                 : verdict.faults[0].signature()));
  OwnedOp module = session.parse(chunks[0].contents);

  Execution execution =
      backend == Backend::Host
          ? runOnHost(module.get())
          : interpret(module.get(), {.device = device, .stepLimit = steps});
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
