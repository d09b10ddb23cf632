#include "runtime/offload/core/Batch.h"

#include "runtime/offload/core/DataClauses.h"
#include "runtime/offload/core/Launches.h"
#include <bit>
#include <cstdio>
#include <cstring>
#include <utility>

namespace accfuzz::offload {
namespace {

/// The local thread, and the services that it calls.
class Host : public Thread {
public:
  Host(const Program &program, Accelerator &device, OffloadResult &result)
      : Thread(program.host, {}), program(program), device(device),
        result(result), memory(device), queues(device, result.trace),
        table(device, memory, queues, result.trace), clauses(table),
        launches(device, memory, result.trace) {}

  void runToEnd() {
    device.load(program);
    run(UINT64_MAX);
    queues.drain();
    launches.readReports();
    memory.checkAndReset();
  }

private:
  using Words = std::span<const uint64_t>;

  uint8_t *find(uint64_t address, uint64_t size, bool) override {
    return memory.findVariable(address, size) ? memory.onHost(address)
                                              : nullptr;
  }
  uint64_t allocate(uint64_t size) override {
    return memory.allocateOnHost(size).address;
  }
  uint64_t call(unsigned service, Words words) override;

  void initialize(Variable &global, int64_t text, unsigned flags);
  void begin(Words words);
  void configure(ConfigureKind kind);
  Section section(Words words);

  const Program &program;
  Accelerator &device;
  OffloadResult &result;
  Memory memory;
  Queues queues;
  PresentTable table;
  DataClauses clauses;
  Launches launches;

  std::vector<uint64_t> pushed;
  /// The queue of the directive that has begun, unless its `if` is false.
  std::optional<Queue> queue;
  std::optional<int64_t> queueNumber;
};

} // namespace

static std::string show(PrintKind kind, uint64_t bits) {
  auto real = [](double value) {
    std::array<char, 32> text{};
    (void)std::snprintf(text.data(), text.size(), "%g", value);
    return std::string(text.data());
  };
  switch (kind) {
  case PrintKind::I64:
    return std::to_string(static_cast<int64_t>(bits));
  case PrintKind::U64:
    return std::to_string(bits);
  case PrintKind::F32:
    return real(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  case PrintKind::F64:
    return real(std::bit_cast<double>(bits));
  case PrintKind::Open:
    return "( ";
  case PrintKind::Close:
    return " )";
  case PrintKind::Comma:
    return ", ";
  case PrintKind::Newline:
    break;
  }
  return "\n";
}

void Host::initialize(Variable &global, int64_t text, unsigned flags) {
  if (text >= 0)
    std::memcpy(memory.onHost(global.address), program.texts[text].data(),
                global.size);
  global.constant = flags & IsConstant;
  if (flags & IsDeclared)
    table.declare(global, flags & IsCopiedIn);
  else if (global.constant)
    table.stage(global, /*copies=*/true, {});
}

void Host::begin(Words words) {
  std::vector<uint64_t> awaited = std::exchange(pushed, {});
  queue.reset();
  if (!words[0])
    return;
  auto async = static_cast<AsyncKind>(words[1]);
  queue = queues.select(async, words[2]);
  queueNumber =
      async == AsyncKind::Numbered ? std::optional(words[2]) : std::nullopt;
  if (auto wait = static_cast<WaitKind>(words[3]); wait != WaitKind::None)
    queues.wait(*queue, wait, awaited);
}

void Host::configure(ConfigureKind kind) {
  static constexpr std::array names = {"init", "set", "shutdown"};
  if (queueNumber)
    queues.setDefault(*queueNumber);
  result.trace.push_back({TraceEvent::Kind::Configure,
                          names[static_cast<size_t>(kind)] + queue->suffix});
}

/// From the address, the elements, their span and the size of one.
Section Host::section(Words words) {
  if (words[1] == 0)
    return {};
  if (words[1] != words[2])
    refuse("a data clause on elements with gaps between them");
  uint64_t size = words[1] * words[3];
  return {&memory.variableAt(words[0], size), words[0], size, words[3]};
}

uint64_t Host::call(unsigned service, Words words) {
  switch (static_cast<Service>(service)) {
  case Service::Print:
    if (result.output.size() > memorySize)
      refuse("too much output");
    result.output += show(static_cast<PrintKind>(words[0]), words[1]);
    break;
  case Service::Global:
    initialize(memory.variableAt(words[0]), words[1], words[2]);
    break;
  case Service::Push:
    pushed.push_back(words[0]);
    break;
  case Service::PushAddress:
    pushed.push_back(table.deviceAddress(words[0]));
    break;
  case Service::Begin:
    begin(words);
    break;
  case Service::Configure:
    if (queue)
      configure(static_cast<ConfigureKind>(words[0]));
    break;
  case Service::Describe:
    return clauses.describe(static_cast<ClauseKind>(words[0]), words[1],
                            section(words.subspan(2)));
  case Service::Open:
    return clauses.open(words[0], queue);
  case Service::Close:
    if (words[1])
      clauses.exit(words[0], ExitKind::Delete, /*always=*/false);
    break;
  case Service::EnterData:
    if (queue)
      clauses.enterData(words[0], *queue);
    break;
  case Service::ExitData:
    if (queue)
      clauses.exitData(words[0], words[1], *queue);
    break;
  case Service::Update:
    if (queue)
      clauses.update(words[0], words[1], *queue);
    break;
  case Service::Exit:
    clauses.exit(words[0], static_cast<ExitKind>(words[1]), words[2]);
    break;
  case Service::Stage:
    table.stage(memory.variableAt(words[0]), /*copies=*/true, *queue);
    break;
  case Service::LaunchSizes:
    launches.launchSizes(static_cast<ConstructKind>(words[0]), words[1],
                         words.subspan<2, 5>(), *queue);
    break;
  case Service::ActualSize:
    return launches.actualSize(words[0]);
  case Service::Workspace:
    table.stage(memory.variableAt(words[0]), /*copies=*/false, *queue);
    launches.workspace(memory.variableAt(words[0]), program.texts[words[1]]);
    break;
  case Service::Launch:
    device.launch(
        queue->stream, words[0],
        {{words[1], words[2], words[3]}, {words[4], words[5], words[6]}},
        std::exchange(pushed, {}));
    queues.waitIfSync(*queue);
    break;
  }
  return 0;
}

OffloadResult runProgram(const Program &program, Accelerator &device) {
  OffloadResult result = {.tracesLoops = program.tracesLoops,
                          .device = device.name()};
  try {
    Host(program, device, result).runToEnd();
  } catch (const Failure &failure) {
    result.status = failure.status;
    result.reason = failure.reason;
  }
  return result;
}

} // namespace accfuzz::offload
