#include "runtime/offload/Bundle.h"

#include "runtime/offload/compiler/Compiler.h"
#include "runtime/offload/runner/Checks.h"
#include "support/Files.h"
#include "support/Program.h"
#include "support/Text.h"

// So that a bundle needs no checkout.
#define ACCFUZZ_EMBED(name, path)                                              \
  asm(".pushsection .rodata\n" #name "Begin: .incbin \"" path "\"\n" #name     \
      "End:\n.popsection");                                                    \
  extern "C" const char name##Begin[], name##End[]

ACCFUZZ_EMBED(accfuzzRunner, ACCFUZZ_RUNNER);
ACCFUZZ_EMBED(accfuzzScript, ACCFUZZ_SCRIPT);

namespace accfuzz {

using namespace offload;

/// Corrupts the output, or else the first event of a kind, if there is one.
static bool corrupt(Check &check, std::optional<TraceEvent::Kind> kind) {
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
          (hasKernels && program.kernelCount == 0) || !corrupt(check, kind))
        continue;
      check.planted = true;
      all.checks.push_back(std::move(check));
      all.programs.push_back(std::move(program));
      ++made;
    }
}

/// LLVM's own tar writer does not report a full disk.
static llvm::Expected<std::string> makeArchive(const Checks &all) {
  TemporaryFolder scratch;
  if (scratch.path.empty())
    return llvm::createStringError(scratch.error);
  for (const auto &[name, contents] : std::map<std::string, std::string>{
           {"gpu-check", {+accfuzzScriptBegin, +accfuzzScriptEnd}},
           {"runner", {+accfuzzRunnerBegin, +accfuzzRunnerEnd}},
           {"checks", encoded(all)}})
    if (llvm::Error error = writeFile(scratch.path + "/" + name, contents))
      return error;
  ProgramRun tar = runProgram(
      {"/bin/tar", "-czC", scratch.path, "--transform=s,^,accfuzz-bundle/,",
       "--owner=0", "--group=0", "--mode=755", "gpu-check", "runner", "checks"},
      "", {600});
  if (tar.status || tar.signal)
    return llvm::createStringError("tar failed: " + tar.errors);
  return std::move(tar.output);
}

llvm::Expected<BundleSummary> writeBundle(const std::string &path,
                                          llvm::ArrayRef<BundleEntry> entries,
                                          unsigned jobs) {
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

  llvm::Expected<std::string> archive = makeArchive(all);
  if (!archive)
    return archive.takeError();
  summary.bytes = archive->size();
  if (llvm::Error error = writeFile(path, *archive))
    return error;
  return summary;
}

bool isBundleResults(llvm::StringRef contents) {
  return contents.starts_with(resultsPrefix);
}

static bool fromJSON(const llvm::json::Value &value,
                     BundleResults::Failure &failure, llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  std::string status;
  if (!object || !object.map("status", status))
    return false;
  for (auto each :
       {OffloadResult::Status::Faulted, OffloadResult::Status::Hung})
    if (status == toString(each))
      failure.status = each;
  return object.map("program", failure.text) &&
         object.map("label", failure.label) &&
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
