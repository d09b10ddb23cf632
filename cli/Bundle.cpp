#include "runtime/offload/Bundle.h"

#include "cli/Command.h"
#include "fuzzers/Target.h"
#include "oracles/Offloading.h"
#include "runtime/Interpreter.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace accfuzz {

constexpr unsigned maxPrograms = 20'000;

namespace {

struct Packer {
  Session &session;
  bool keepsKnownDifferences;
  std::vector<BundleEntry> entries = {};
  std::vector<OwnedOp> modules = {};
  std::map<std::string, unsigned> notes = {};

  /// `changed` is empty if the version could not be made.
  void add(const std::string &text, const std::string &changed, Version version,
           const Plan &plan) {
    OwnedOp original = session.parse(text),
            module = changed.empty() ? nullptr : session.parse(changed);
    Execution meant = interpret(original.get());
    Execution own = module ? interpret(module.get()) : meant;
    if (!module || whyIncomparable(own)) {
      ++notes["are as generated, since a parser or pass fails on them"];
      module = std::move(original);
      own = meant;
      version = Version::AsGiven;
    }
    BundleEntry entry{text, labelOf(version, plan.passes), module.get(), own};
    bool ranPasses = version == Version::AfterPasses;
    if (compareResults(meant, own) ||
        (!ranPasses && compareTraces(meant, own))) {
      ++notes["were changed by a parser or pass, as the reference shows too"];
      if (keepsKnownDifferences) {
        entry.expected = meant;
        entry.compared =
            ranPasses ? Compared::Output : Compared::OutputAndTrace;
      }
    }
    entries.push_back(std::move(entry));
    modules.push_back(std::move(module));
  }
};

} // namespace

ExitStatus runBundle(const Command &command) {
  cl::sub sub(command.flags);
  cl::opt<unsigned> count("count", sub, cl::init(2000), cl::value_desc("N"),
                          cl::desc("How many programs (default: 2000)"));
  cl::opt<uint64_t> seed("seed", sub, cl::init(1), cl::value_desc("N"),
                         cl::desc("Default: 1"));
  cl::opt<bool> fromScratch("from-scratch", sub,
                            cl::desc("Expect the original's result even where "
                                     "a parser or pass changes it"));
  cl::opt<std::string> out("out", sub, cl::Required, cl::value_desc("FILE"),
                           cl::desc("The .tar.gz to write"));
  command.parse();
  if (count < 1 || count > maxPrograms)
    fail("--count: must be from 1 to " + Twine(maxPrograms));

  Session session(command.dialects[0]);
  const Target &target = *findTarget("offload");
  auto inputOf = [&](size_t index) {
    return randomInput(session.grammar, target.input, caseSeed(seed, index));
  };
  auto versionAt = [](size_t index) {
    return static_cast<Version>(index % versionCount);
  };
  Packer packer{session, fromScratch};
  // In child processes, because parsers and passes crash.
  forEachIsolated(
      count, {},
      [&](size_t index) {
        std::vector<uint8_t> bytes = inputOf(index);
        OwnedOp program =
            session.parse(decodeInput(session.grammar, target.input, bytes));
        OwnedOp changed = versionOf(session, program.get(), versionAt(index),
                                    decodePlan(session, target, bytes).passes);
        return changed ? session.print(changed.get(), Form::Generic) : "";
      },
      [&](size_t index, Expected<json::Value> result) {
        std::vector<uint8_t> bytes = inputOf(index);
        json::Value changed =
            expectedToOptional(std::move(result)).value_or("");
        packer.add(decodeInput(session.grammar, target.input, bytes),
                   changed.getAsString()->str(), versionAt(index),
                   decodePlan(session, target, bytes));
      });

  BundleSummary summary = orFail(writeBundle(
      out, packer.entries, hardware_concurrency().compute_thread_count()));
  outs() << formatv("{0}: {1} programs and {2} wrong expectations, {3:F1} MB. "
                    "Run it with scripts/gpu-check.\n",
                    out.getValue(), summary.programs, summary.planted,
                    summary.bytes / 1e6);
  for (const auto &[note, programs] : packer.notes)
    outs() << programs << " " << note << ".\n";
  for (const auto &[reason, programs] : summary.unsupported)
    outs() << programs << " unsupported: " << reason << "\n";
  return NothingFound;
}

} // namespace accfuzz
