#include "runtime/offload/core/Queues.h"

namespace accfuzz::offload {

static int64_t checked(int64_t number) {
  if (number < 0)
    refuse("a negative queue number");
  return number;
}

Queue Queues::select(AsyncKind kind, int64_t number) {
  if (kind == AsyncKind::None)
    return {};
  number = kind == AsyncKind::Default ? defaultNumber : checked(number);
  Stream stream = streams.emplace(number, streams.size() + 1).first->second;
  return {stream,
          number == unnamed ? " async" : " async=" + std::to_string(number)};
}

void Queues::wait(const Queue &queue, WaitKind kind,
                  std::span<const uint64_t> numbers) {
  auto await = [&](Stream stream) {
    if (queue.stream == 0)
      device.synchronize(stream);
    else if (stream != queue.stream)
      device.order(queue.stream, stream);
  };
  std::string detail;
  for (int64_t number : numbers) {
    if (auto found = streams.find(checked(number)); found != streams.end())
      await(found->second);
    detail += (detail.empty() ? "" : ",") + std::to_string(number);
  }
  if (numbers.empty()) {
    for (auto [number, stream] : streams)
      await(stream);
    detail = "all";
  }
  if (kind == WaitKind::QueuesOfDevice)
    detail += " devnum=0";
  trace.push_back({TraceEvent::Kind::Wait, detail + queue.suffix});
}

void Queues::waitIfSync(const Queue &queue) {
  if (queue.stream == 0)
    device.synchronize(0);
}

void Queues::drain() {
  for (Stream stream = 0; stream <= streams.size(); ++stream)
    device.synchronize(stream);
}

} // namespace accfuzz::offload
