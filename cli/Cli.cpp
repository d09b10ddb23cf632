#include "cli/Cli.h"

#include "cli/Command.h"
#include "fuzzers/Target.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>

using namespace llvm;

namespace accfuzz {
namespace {

struct Subcommand {
  const char *name, *purpose, *example;
  ExitStatus (*run)(const Command &);
};

} // namespace

constexpr Subcommand subcommands[] = {
    {"fuzz", "run a campaign, or resume one", "--time 10m --out campaign",
     runFuzz},
    {"check", "run the oracles on files, folders or -", "test/Dialect/OpenACC",
     runCheck},
    {"generate", "write generated cases",
     "--count 100 --form custom --out cases", runGenerate},
    {"reduce", "shrink an input, keeping its signature",
     "big.mlir -o small.mlir", runReduce},
    {"triage", "turn crash files and other campaigns into findings",
     "crash-* --out merged", runTriage},
    {"replay", "say which findings a build still has",
     "campaign --tool build/bin/mlir-opt", runReplay},
    {"run", "run a program's @main and print what it prints",
     "program.mlir --backend host", runRun},
    {"bundle", "pack programs and a runner for a GPU machine",
     "--count 2000 --out bundle.tar.gz", runBundle},
    {"report", "show a campaign", "campaign --format html > report.html",
     runReport}};

static void printUsage(raw_ostream &out) {
  out << "accfuzz finds faults in MLIR's OpenACC dialect.\n\n";
  for (const Subcommand &each : subcommands)
    out << formatv("  {0,-9} {1}\n            accfuzz {0} {2}\n", each.name,
                   each.purpose, each.example);
  out << "\n`accfuzz COMMAND --help` lists a command's flags.\n"
         "Exit status: 0 the checks ran and held, 1 found something, 2 could "
         "not do the job.\n";
}

static void printVersion(raw_ostream &out) {
  // The overlay brings both. Without one, MLIR's own build decides.
  StringRef bare = linkedCompiler().hasAssertions
                       ? "coverage off, assertions on"
                       : "coverage and assertions off";
  out << "accfuzz " ACCFUZZ_VERSION ", MLIR " LLVM_VERSION_STRING ", "
      << (edgeCounters().empty() ? bare : "coverage and assertions on")
      << (LLVM_ADDRESS_SANITIZER_BUILD ? ", AddressSanitizer on\n" : "\n");
}

static ExitStatus dispatch(ArrayRef<char *> arguments,
                           ArrayRef<LinkedDialect> dialects) {
  StringRef first = arguments.size() > 1 ? arguments[1] : "";
  for (const Subcommand &each : subcommands) {
    if (first != each.name)
      continue;
    cl::SubCommand flags(each.name, each.purpose);
    return each.run(
        {arguments, dialects, flags,
         formatv("for example, accfuzz {0} {1}\n", each.name, each.example)});
  }
  if (first == "--version") {
    printVersion(outs());
    return NothingFound;
  }
  if (first == "--help" || first == "-h" || first == "help") {
    printUsage(outs());
    return NothingFound;
  }
  if (!first.empty())
    warn("unknown command '" + first + "'\n");
  printUsage(errs());
  return Failed;
}

int runCli(int argc, char **argv, ArrayRef<LinkedDialect> dialects) {
  // A file size limit is then a write error, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // If the caller ignores it, no child's status could be read.
  std::signal(SIGCHLD, SIG_DFL);
  ExitStatus status = dispatch(ArrayRef(argv, argc), dialects);
  outs().flush();
  if (outs().has_error())
    fail("cannot write to standard output: " + outs().error().message());
  return hasComplained() ? Failed : status;
}

} // namespace accfuzz
