#include "cli/Command.h"
#include "fuzzers/Target.h"
#include "generators/Generator.h"
#include "generators/case/Writer.h"
#include "generators/fortran/Fortran.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace accfuzz {

ExitStatus runGenerate(const Command &command) {
  enum class Kind { Syntax, Program };
  enum class Form { Generic, Custom, Fortran };
  cl::sub sub(command.flags);
  cl::opt<uint64_t> seed(
      "seed", sub, cl::init(1), cl::value_desc("N"),
      cl::desc("The same seed gives the same cases (default: 1)"));
  cl::opt<unsigned> count("count", sub, cl::init(1), cl::value_desc("N"),
                          cl::desc("How many cases (default: 1)"));
  cl::opt<Kind> kind(
      "kind", sub, cl::init(Kind::Syntax), cl::desc("What to generate"),
      cl::values(clEnumValN(Kind::Syntax, "syntax",
                            "valid ops with any clauses (default)"),
                 clEnumValN(Kind::Program, "program",
                            "whole programs with one right answer")));
  cl::opt<Form> form(
      "form", sub, cl::init(Form::Generic), cl::desc("How to write it"),
      cl::values(
          clEnumValN(Form::Generic, "generic", "MLIR's generic form (default)"),
          clEnumValN(Form::Custom, "custom",
                     "spelled from the assembly formats"),
          clEnumValN(Form::Fortran, "fortran",
                     "free-form Fortran with !$acc directives")));
  cl::opt<std::string> out(
      "out", sub, cl::value_desc("DIR"),
      cl::desc("Write a file for each case, not to standard output"));
  DialectFlags dialectFlags(command);
  command.parse();

  const Grammar &grammar = *dialectFlags.dialect().grammar;
  if (kind == Kind::Program &&
      (form.getNumOccurrences() || grammar.dialect != "acc"))
    fail("--kind program: programs are acc, in one form that MLIR can always "
         "read; leave out --form and --dialect");
  bool isFortran = form == Form::Fortran;
  if (isFortran && grammar.dialect != "acc")
    fail("--form fortran: only acc cases can be written as Fortran");
  if (!out.empty())
    orFail(makeFolder(out));
  StringRef separator = isFortran ? "\n! -----\n\n" : "\n// -----\n\n";
  for (unsigned index = 0; index < count && !outs().has_error(); ++index) {
    uint64_t own = caseSeed(seed, index);
    std::string text;
    if (kind == Kind::Program) {
      text = decodeInput(grammar, InputKind::Program,
                         randomInput(grammar, InputKind::Program, own));
    } else {
      Case source = generateCase(grammar, own);
      text = isFortran              ? fortran::translate(source).text
             : form == Form::Custom ? writeCustom(source, own)
                                    : writeGeneric(source);
    }
    if (out.empty()) {
      outs() << (index ? separator : "") << text;
      continue;
    }
    std::string path = formatv("{0}/case-{1}-{2,0+6}.{3}", out, seed.getValue(),
                               index, isFortran ? "f90" : "mlir");
    if (!sys::fs::exists(path))
      orFail(writeFile(path, text));
    else if (!sys::fs::is_regular_file(path) || orFail(readFile(path)) != text)
      complain(path + " holds something else, and is left as it is");
  }
  return NothingFound;
}

} // namespace accfuzz
