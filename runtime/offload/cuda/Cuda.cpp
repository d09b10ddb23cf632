/// The cuda backend. Nothing is released: it lives until its process ends.

#include "runtime/offload/core/Accelerator.h"
#include "runtime/offload/cuda/Driver.h"
#include <dlfcn.h>

namespace accfuzz::offload {
namespace {

using namespace cuda;

template <typename... Parameters>
struct EntryPoint {
  const char *symbol;
  Result (*function)(Parameters...) = nullptr;

  void resolve(void *library) {
    function = reinterpret_cast<decltype(function)>(dlsym(library, symbol));
    if (!function)
      fault(std::string("the CUDA driver has no ") + symbol);
  }
};

struct Driver {
#define ACCFUZZ_DECLARE(name, symbol, ...)                                     \
  EntryPoint<__VA_ARGS__> name = {#symbol};
  ACCFUZZ_CUDA_FUNCTIONS(ACCFUZZ_DECLARE)
#undef ACCFUZZ_DECLARE

  explicit Driver(const std::string &path) {
    void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!library)
      fault(std::string("no CUDA driver: ") + dlerror());
#define ACCFUZZ_RESOLVE(name, ...) name.resolve(library);
    ACCFUZZ_CUDA_FUNCTIONS(ACCFUZZ_RESOLVE)
#undef ACCFUZZ_RESOLVE
  }
};

class Cuda : public Accelerator {
public:
  explicit Cuda(const std::string &library);

  std::string name() const override { return description; }
  Arena hostMemory() override {
    return {{static_cast<uint8_t *>(pinned), memorySize}};
  }
  uint64_t deviceMemory() override { return memory; }

  void load(const Program &program) override;
  void launch(Stream stream, size_t kernel, const Geometry &geometry,
              std::vector<uint64_t> arguments) override;

  void toDevice(Stream stream, uint64_t to, const uint8_t *from,
                size_t size) override {
    call(driver.toDevice, to, from, size, handle(stream));
  }
  void toHost(Stream stream, uint8_t *to, uint64_t from, size_t size) override {
    call(driver.toHost, to, from, size, handle(stream));
  }
  void fill(Stream stream, uint64_t to, uint8_t byte, size_t size) override {
    call(driver.fill, to, byte, size, handle(stream));
  }
  void order(Stream stream, Stream awaited) override {
    // A wait takes what the event holds at the time, so one event will do.
    call(driver.recordEvent, event, handle(awaited));
    call(driver.waitForEvent, handle(stream), event, 0);
  }
  void synchronize(Stream stream) override {
    call(driver.synchronize, handle(stream));
  }

private:
  template <typename Entry, typename... Arguments>
  void call(const Entry &entry, Arguments... arguments) {
    if (Result result = entry.function(arguments...); result != success)
      fail(entry.symbol, result);
  }
  [[noreturn]] void fail(const char *symbol, Result result);
  DeviceNumber chooseDevice();
  void loadPtx(const std::string &ptx);
  StreamHandle handle(Stream stream);

  Driver driver;
  std::string description;
  Address memory = 0;
  void *pinned = nullptr;
  Event event = nullptr;
  Module module = nullptr;
  std::vector<Function> kernels;
  std::vector<StreamHandle> streams;
  /// What the driver's compiler said of the last module.
  std::array<char, 2048> log{};
};

} // namespace

void Cuda::fail(const char *symbol, Result result) {
  const char *name = nullptr;
  driver.errorName.function(result, &name);
  std::string reason = symbol + std::string(" gave ") +
                       (name ? name : "error " + std::to_string(result));
  if (log[0] != '\0')
    reason += std::string(": ") + log.data();
  // Programs allocate nothing themselves, so others have filled the device.
  throw Failure{result == outOfMemory ? OffloadResult::Status::NoDevice
                                      : OffloadResult::Status::Faulted,
                reason};
}

/// The first device that CUDA_VISIBLE_DEVICES leaves.
DeviceNumber Cuda::chooseDevice() {
  DeviceNumber device = 0;
  call(driver.getDevice, &device, 0);
  std::array<char, 256> model{};
  int major = 0;
  int minor = 0;
  int version = 0;
  call(driver.getName, model.data(), static_cast<int>(model.size() - 1),
       device);
  call(driver.getAttribute, &major, capabilityMajor, device);
  call(driver.getAttribute, &minor, capabilityMinor, device);
  call(driver.version, &version);
  int capability = major * 10 + minor;
  description = std::string("cuda: ") + model.data() + " (sm_" +
                std::to_string(capability) + "), driver for CUDA " +
                std::to_string(version / 1000) + "." +
                std::to_string(version % 1000 / 10);
  if (capability < oldestCapability)
    fault(description + " is older than sm_" +
          std::to_string(oldestCapability));
  return device;
}

Cuda::Cuda(const std::string &library) : driver(library) {
  call(driver.init, 0);
  Context context = nullptr;
  call(driver.retainContext, &context, chooseDevice());
  call(driver.setContext, context);
  call(driver.allocate, &memory, memorySize);
  // Only with pinned memory does a transfer wait for its turn on the stream.
  call(driver.allocatePinned, &pinned, memorySize, 0);
  call(driver.createEvent, &event, eventWithoutTiming);

  // A driver that cannot compile or launch must not look like faulty programs.
  Program trial = {.kernelCount = 1};
  trial.ptx = ".version " + std::to_string(ptxVersion / 10) + "." +
              std::to_string(ptxVersion % 10) + "\n.target sm_" +
              std::to_string(oldestCapability) +
              "\n.address_size 64\n.visible .entry " + kernelName(0) +
              "()\n{\nret;\n}\n";
  Cuda::load(trial);
  Cuda::launch(0, 0, {{1, 1, 1}, {1, 1, 1}}, {});
  Cuda::synchronize(0);
}

StreamHandle Cuda::handle(Stream stream) {
  while (streams.size() <= stream)
    call(driver.createStream, &streams.emplace_back(), streamNonBlocking);
  return streams[stream];
}

void Cuda::loadPtx(const std::string &ptx) {
  // With more for each thread, the largest block would not fit.
  constexpr uintptr_t registers = 65536 / maxBlockThreads;
  std::array options = {jitMaxRegisters, jitErrorLog, jitErrorLogSize};
  // NOLINTBEGIN(performance-no-int-to-ptr): numbers go in the pointers.
  std::array<void *, 3> values = {reinterpret_cast<void *>(registers),
                                  log.data(),
                                  reinterpret_cast<void *>(log.size() - 1)};
  // NOLINTEND(performance-no-int-to-ptr)
  call(driver.loadModule, &module, ptx.c_str(),
       static_cast<unsigned>(options.size()), options.data(), values.data());
  log[0] = '\0';
}

void Cuda::load(const Program &program) {
  if (program.kernelCount == 0)
    return;
  if (module)
    call(driver.unloadModule, module);
  loadPtx(program.ptx);
  kernels.resize(program.kernelCount);
  for (size_t number = 0; number < kernels.size(); ++number)
    call(driver.getFunction, &kernels[number], module,
         kernelName(number).c_str());
}

void Cuda::launch(Stream stream, size_t kernel, const Geometry &geometry,
                  std::vector<uint64_t> arguments) {
  // The driver reads as many bytes of each word as the parameter has.
  std::vector<void *> pointers(arguments.size() + 1);
  for (size_t index = 0; index < arguments.size(); ++index)
    pointers[index] = &arguments[index];
  const auto &[grid, block] = geometry;
  call(driver.launch, kernels[kernel], grid[0], grid[1], grid[2], block[0],
       block[1], block[2], 0, handle(stream), pointers.data(), nullptr);
}

std::unique_ptr<Accelerator> openCuda(const std::string &library) {
  return std::make_unique<Cuda>(library);
}

} // namespace accfuzz::offload
