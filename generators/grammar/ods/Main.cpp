/// accfuzz-ods: turns ODS into the files that the build compiles in, so that
/// accfuzz runs with no `.td` file beside it.

#include "generators/grammar/ods/Ods.h"
#include "support/portable/ReplaceFile.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

int main(int argc, char **argv) {
  cl::opt<std::string> file(cl::Positional, cl::Required, cl::desc("FILE.td"));
  cl::list<std::string> includes("I", cl::Prefix, cl::desc("Include folder"));
  cl::opt<std::string> dialect("dialect", cl::desc("The dialect to read"));
  cl::opt<bool> builders("builders",
                         cl::desc("Write builder calls, not the grammar"));
  cl::opt<std::string> output("o", cl::init("-"), cl::desc("Output file"));
  cl::ParseCommandLineOptions(argc, argv);

  ExitOnError orExit("accfuzz-ods: ");
  accfuzz::OdsSource source{file, includes, dialect};
  std::string text = orExit(builders ? accfuzz::writeBuilderCalls(source)
                                     : accfuzz::readOds(source));
  if (output == "-")
    outs() << text;
  else if (std::error_code error = accfuzz::replaceFile(output, text))
    orExit(createFileError(output, error));
}
