#include "runtime/offload/Bundle.h"

#include "runtime/offload/Embedded.h"
#include "runtime/offload/compiler/Compiler.h"
#include "runtime/offload/runner/Checks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/TarWriter.h"

namespace accfuzz {

using namespace offload;

/// Spoils the output, or else the first event of a kind, if there is one.
static bool spoil(Check &check, std::optional<TraceEvent::Kind> kind) {
  if (!kind) {
    check.output += "0";
    return true;
  }
  auto event = std::ranges::find(check.trace, *kind, &TraceEvent::kind);
  if (event == check.trace.end() || check.compared == Compared::Output)
    return false;
  if (*kind == TraceEvent::Kind::Launch)
    event->detail += " vector=7";
  else
    check.trace.erase(event);
  return true;
}

/// Adds copies that expect a wrong output, launch size or transfer: two of
/// each, from programs with kernels where there are any.
static void plantWrongExpectations(Checks &all) {
  constexpr unsigned copies = 2;
  size_t originals = all.checks.size();
  bool hasKernels = llvm::any_of(
      all.programs, [](const Program &one) { return one.kernelCount != 0; });
  for (std::optional<TraceEvent::Kind> kind :
       {std::optional<TraceEvent::Kind>(),
        std::optional(TraceEvent::Kind::Launch),
        std::optional(TraceEvent::Kind::ToHost)})
    for (size_t index = 0, made = 0; index < originals && made < copies;
         ++index) {
      Check check = all.checks[index];
      Program program = all.programs[index];
      if (!program.unsupported.empty() ||
          (hasKernels && program.kernelCount == 0) || !spoil(check, kind))
        continue;
      check.planted = true;
      all.checks.push_back(std::move(check));
      all.programs.push_back(std::move(program));
      ++made;
    }
}

/// LLVM's tar writer only writes to a file.
static llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
makeTar(const Checks &all) {
  llvm::SmallString<128> path;
  if (auto error = llvm::sys::fs::createTemporaryFile("accfuzz", "tar", path))
    return llvm::createStringError(error, "cannot make a temporary file");
  llvm::FileRemover remover(path);
  auto tar = llvm::TarWriter::create(path, "accfuzz-bundle");
  if (!tar)
    return tar.takeError();
  (*tar)->append("gpu-check", gpuCheckScript());
  (*tar)->append("runner", runnerExecutable());
  (*tar)->append("checks", encoded(all));
  tar->reset();
  return llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path));
}

/// gzip frames the same stream as zlib does, with another header and checksum.
static void writeGzip(llvm::raw_ostream &out, llvm::ArrayRef<uint8_t> data) {
  constexpr size_t zlibHeader = 2, zlibChecksum = 4;
  llvm::SmallVector<uint8_t, 0> packed;
  llvm::compression::zlib::compress(data, packed);
  out << llvm::StringRef("\x1f\x8b\x08\0\0\0\0\0\0\x03", 10)
      << llvm::toStringRef(packed)
             .drop_front(zlibHeader)
             .drop_back(zlibChecksum);
  llvm::support::endian::Writer trailer(out, llvm::endianness::little);
  trailer.write<uint32_t>(llvm::crc32(data));
  trailer.write<uint32_t>(data.size());
}

llvm::Expected<BundleSummary> writeBundle(const std::string &path,
                                          llvm::ArrayRef<BundleEntry> entries,
                                          unsigned jobs) {
  if (!llvm::compression::zlib::isAvailable())
    return llvm::createStringError("this LLVM was built without zlib");
  std::vector<mlir::Operation *> modules;
  for (const BundleEntry &entry : entries)
    modules.push_back(entry.module);
  Checks all = {.programs = compileBatch(modules, Backend::Cuda, jobs)};

  BundleSummary summary;
  for (auto [entry, program] : llvm::zip(entries, all.programs)) {
    if (auto reason = whyIncomparable(entry.expected))
      program = {.unsupported = *reason};
    ++(program.unsupported.empty() ? summary.programs
                                   : summary.unsupported[program.unsupported]);
    all.checks.push_back({entry.label, entry.text, entry.expected.output,
                          entry.expected.trace, entry.compared});
  }
  if (summary.programs == 0)
    return llvm::createStringError("no program can be offloaded");
  plantWrongExpectations(all);
  summary.planted = all.checks.size() - entries.size();

  auto tar = makeTar(all);
  if (!tar)
    return tar.takeError();
  if (llvm::Error error =
          llvm::writeToOutput(path, [&](llvm::raw_ostream &out) {
            writeGzip(out, llvm::arrayRefFromStringRef((*tar)->getBuffer()));
            summary.bytes = out.tell();
            return llvm::Error::success();
          }))
    return error;
  return summary;
}

bool isBundleResults(llvm::StringRef contents) {
  return contents.starts_with(resultsPrefix);
}

static bool fromJSON(const llvm::json::Value &value,
                     BundleResults::Failure &failure, llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  return object && object.map("program", failure.text) &&
         object.map("label", failure.label) &&
         object.map("status", failure.status) &&
         object.map("problem", failure.problem);
}

static bool fromJSON(const llvm::json::Value &value, BundleResults &results,
                     llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  return object && object.map("device", results.device) &&
         object.map("seconds", results.seconds) &&
         object.map("agreed", results.agreed) &&
         object.map("notRun", results.notRun) &&
         object.map("planted", results.planted) &&
         object.map("caught", results.caught) &&
         object.map("unsupported", results.unsupported) &&
         object.map("failures", results.failures);
}

llvm::Expected<BundleResults> readBundleResults(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  llvm::StringRef text = (*file)->getBuffer();
  if (!isBundleResults(text))
    return llvm::createStringError(path + ": not the results of gpu-check");
  // A driver's log may be in any encoding.
  auto results = llvm::json::parse<BundleResults>(
      llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text));
  if (!results)
    return llvm::createFileError(path, results.takeError());
  return results;
}

} // namespace accfuzz
