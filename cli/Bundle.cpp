#include "runtime/offload/Bundle.h"

#include "cli/Command.h"
#include "fuzzers/Target.h"
#include "oracles/core/Offloading.h"
#include "runtime/Interpreter.h"
#include "support/Isolated.h"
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

  /// `changed` is empty if the preparation failed.
  void add(const std::string &text, const std::string &changed,
           Preparation preparation) {
    OwnedOp original = session.parse(text),
            module = changed.empty() ? nullptr : session.parse(changed);
    Execution meant = interpret(original.get());
    Execution own = module ? interpret(module.get()) : meant;
    if (!module || whyIncomparable(own)) {
      ++notes["are as generated, since a parser or pass fails on them"];
      module = std::move(original);
      own = meant;
      preparation = {Preparation::AsGiven};
    }
    BundleEntry entry{text, preparation.label(), module.get(), own};
    bool ranPasses = preparation.kind == Preparation::AfterPasses;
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
  auto programAt = [&](size_t index) {
    return decodeInput(session.grammar, target.input, inputOf(index));
  };
  auto preparationAt = [&](size_t index) {
    return Preparation{
        static_cast<Preparation::Kind>(index % Preparation::kinds),
        decodePlan(session, target, inputOf(index)).passes};
  };
  unsigned jobs = hardware_concurrency().compute_thread_count();
  // In child processes, because parsers and passes crash.
  std::vector<Expected<std::string>> prepared = mapIsolated(
      count, {},
      [&](size_t index) {
        OwnedOp changed = preparationAt(index).apply(
            session, session.parse(programAt(index)).get());
        return changed ? session.print(changed.get(), Form::Generic) : "";
      },
      jobs);
  Packer packer{session, fromScratch};
  for (auto [index, changed] : enumerate(prepared))
    packer.add(programAt(index),
               expectedToOptional(std::move(changed)).value_or(""),
               preparationAt(index));

  BundleSummary summary = orFail(writeBundle(out, packer.entries, jobs));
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
