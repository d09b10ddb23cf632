/// The installed flang, and the fir-opt that reads what it writes.

#ifndef ACCFUZZ_ORACLES_FORTRAN_FLANG_H
#define ACCFUZZ_ORACLES_FORTRAN_FLANG_H

#include "oracles/Session.h"
#include "oracles/Verdict.h"
#include "support/Guard.h"

namespace accfuzz {

constexpr llvm::StringRef flangOracle = "flang";

/// The flags with which `flang` writes HLFIR, and those that make it generic.
constexpr llvm::StringRef loweringFlags = "-fc1 -fopenacc -emit-hlfir";
constexpr llvm::StringRef genericFormFlags = "-mmlir --mlir-print-op-generic";

struct Lowering {
  /// In generic form, with locations. Empty if flang gave none.
  std::string ir;
  /// Why there is none: a fault, a rejection, or a skip for what flang has not
  /// implemented yet.
  Verdict verdict;
};

class Flang {
public:
  /// `flang-22`, or else `flang`, from PATH. It is looked for once. The error
  /// says what is missing, and how to install it.
  static llvm::Expected<Flang &> find();

  /// `source` is in free form.
  Lowering lower(llvm::StringRef source, Limits limits = {}) const;
  /// Finds the modules and included files that lie beside it.
  Lowering lowerFile(llvm::StringRef path, Limits limits) const;

  /// Reads FIR and HLFIR, through fir-opt.
  Session &session() { return *firSession; }

  /// What to call the two programs in a shell.
  std::string command, firOptCommand;

private:
  llvm::Error open();
  Lowering run(std::vector<std::string> arguments, llvm::StringRef input,
               Limits limits) const;

  std::string path;
  std::shared_ptr<Tool> firOpt;
  LinkedDialect dialect = {};
  std::optional<Session> firSession;
};

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_FORTRAN_FLANG_H
