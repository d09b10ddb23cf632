#include "runtime/host/HostBackend.h"

#include "runtime/host/Jit.h"
#include "support/portable/Tasks.h"

namespace accfuzz {

Execution runOnHost(mlir::Operation *module, const HostOptions &options) {
  using Printed = std::pair<std::string, std::string>;
  using Status = Execution::Status;
  host::prepareJit();
  host::Compiled compiled;
  auto compile = [&] {
    dieOnCrash();
    return toString(host::compile(module, options.entry).moveInto(compiled));
  };
  auto run = [&](size_t, bool &) {
    Printed printed;
    printed.second = compiled(printed.first);
    return encoded(printed);
  };
  auto [status, text] = runTasks(
      {1, 1, std::chrono::seconds(options.timeoutSeconds), compile, run})[0];
  if (status == TaskOutcome::Status::NotStarted)
    return {.status = Status::Unsupported, .reason = text};
  if (status == TaskOutcome::Status::TimedOut)
    return {.status = Status::StepLimit, .reason = text};
  if (status == TaskOutcome::Status::Crashed)
    return {.status = Status::Undefined, .reason = "while running: " + text};
  auto [output, returned] = decoded<Printed>(text);
  Execution execution = {.output = output};
  if (!returned.empty())
    execution.returned.push_back(returned);
  return execution;
}

} // namespace accfuzz
