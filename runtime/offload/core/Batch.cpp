#include "runtime/offload/core/Batch.h"

#include "runtime/offload/core/Failure.h"
#include "runtime/offload/core/Memory.h"
#include "runtime/offload/core/WireFields.h"
#include "support/portable/Tasks.h"
#include <algorithm>

namespace accfuzz::offload {

using Status = OffloadResult::Status;

static OffloadResult resultOf(const TaskOutcome &outcome) {
  switch (outcome.status) {
  case TaskOutcome::Status::Answered:
    return decoded<OffloadResult>(outcome.text);
  case TaskOutcome::Status::Crashed:
    return {.status = Status::Faulted,
            .reason = "the process ended: " + outcome.text};
  case TaskOutcome::Status::TimedOut:
    return {.status = Status::Hung, .reason = outcome.text};
  case TaskOutcome::Status::NotStarted:
    break;
  }
  return {.status = Status::NoDevice, .reason = outcome.text};
}

static std::vector<OffloadResult>
runOnDevice(size_t count, const OffloadOptions &options,
            const std::function<OffloadResult(size_t, Accelerator &)> &run) {
  std::unique_ptr<Accelerator> device;
  auto start = [&]() -> std::string {
    dieOnCrash();
    try {
      device = options.backend == Backend::Cpu ? openCpu(options.seed)
                                               : openCuda(options.driver);
      Memory::prepare(*device);
    } catch (const Failure &failure) {
      return failure.reason;
    }
    return {};
  };
  // An exception must not unwind into the child's copy of the caller.
  auto answer = [&](size_t task, bool &isLast) noexcept {
    OffloadResult result = run(task, *device);
    // A fault breaks a CUDA context for good, and any early end its memory.
    isLast = result.status != Status::Finished;
    return encoded(result);
  };
  std::vector<OffloadResult> results;
  for (const TaskOutcome &outcome :
       runTasks({count, options.jobs, options.timeout, start, answer}))
    results.push_back(resultOf(outcome));
  return results;
}

OffloadResult probeDevice(const OffloadOptions &options) {
  return runOnDevice(1, options, [](size_t, Accelerator &device) {
    return OffloadResult{.device = device.name()};
  })[0];
}

std::vector<OffloadResult> runBatch(const std::vector<Program> &programs,
                                    const OffloadOptions &options) {
  std::vector<OffloadResult> results;
  std::vector<size_t> runnable;
  for (const Program &program : programs) {
    if (program.unsupported.empty())
      runnable.push_back(results.size());
    results.push_back(
        {.status = Status::Unsupported, .reason = program.unsupported});
  }
  std::vector<OffloadResult> ran =
      runOnDevice(runnable.size(), options, [&](size_t task, auto &device) {
        return runProgram(programs[runnable[task]], device);
      });

  // A process that died could not say what it ran on.
  std::string name;
  for (const OffloadResult &result : ran)
    name = std::max(name, result.device);
  for (size_t task = 0; task < ran.size(); ++task) {
    if (ran[task].ran() && name.empty())
      name = probeDevice(options).device;
    if (ran[task].ran())
      ran[task].device = name;
    results[runnable[task]] = std::move(ran[task]);
  }
  return results;
}

} // namespace accfuzz::offload
