/// The installed flang, with the fir-opt that reads what it writes.

#ifndef ACCFUZZ_COMPILERS_FLANG_FLANG_H
#define ACCFUZZ_COMPILERS_FLANG_FLANG_H

#include "compilers/Session.h"

namespace accfuzz {

/// Added to `Compiler::fortranCommand`, these make the output generic.
constexpr llvm::StringRef genericFormFlags = "-mmlir --mlir-print-op-generic";

/// The dialect in `flang-22`, or else `flang`, from PATH. It is looked for
/// once. The error says what is missing, and how to install it.
llvm::Expected<Session &> flangSession(const LinkedDialect &dialect);

} // namespace accfuzz

#endif // ACCFUZZ_COMPILERS_FLANG_FLANG_H
