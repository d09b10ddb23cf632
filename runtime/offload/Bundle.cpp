#include "runtime/offload/Bundle.h"

#include "runtime/offload/Embedded.h"
#include "runtime/offload/compiler/Compiler.h"
#include "runtime/offload/runner/Checks.h"
#include "support/Files.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/EndianStream.h"
#include <absl/strings/str_format.h>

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

/// LLVM's tar writer needs a file, and does not report a full disk.
static void appendToTar(std::string &tar, llvm::StringRef name,
                        llvm::StringRef contents) {
  constexpr size_t blockSize = 512, checksumPlace = 148;
  std::string header = "accfuzz-bundle/" + name.str();
  header.resize(100);
  // Mode, owner, group, size, time, room for the checksum, and the file's kind.
  header += absl::StrFormat("0000755 0000000 0000000 %011o %011o %8s0",
                            contents.size(), 0, "");
  header.resize(blockSize);
  header.replace(checksumPlace, 7,
                 absl::StrFormat("%06o%c", llvm::sum_of(header, 0), 0));
  (tar += header) += contents;
  tar.resize(llvm::alignTo(tar.size(), blockSize));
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

  std::string tar, packed;
  appendToTar(tar, "gpu-check", gpuCheckScript());
  appendToTar(tar, "runner", runnerExecutable());
  appendToTar(tar, "checks", encoded(all));
  // Two empty blocks end an archive.
  tar.append(1024, '\0');
  llvm::raw_string_ostream out(packed);
  writeGzip(out, llvm::arrayRefFromStringRef(tar));
  summary.bytes = packed.size();
  if (llvm::Error error = writeFile(path, packed))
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
  llvm::Expected<std::string> text = readFile(path);
  if (!text)
    return text.takeError();
  if (!isBundleResults(*text))
    return llvm::createStringError(path + ": not the results of gpu-check");
  // A driver's log may be in any encoding.
  llvm::Expected<llvm::json::Value> value = parseJson(asUtf8(*text));
  BundleResults results;
  llvm::json::Path::Root root;
  if (!value || !fromJSON(*value, results, root))
    return llvm::createFileError(path,
                                 value ? root.getError() : value.takeError());
  return results;
}

} // namespace accfuzz
