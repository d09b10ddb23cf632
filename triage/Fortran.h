/// Tells flang's input and output from other files, and looks for Fortran that
/// shows a finding, since a fault that source code can reach is the more
/// urgent.

#ifndef ACCFUZZ_TRIAGE_FORTRAN_H
#define ACCFUZZ_TRIAGE_FORTRAN_H

#include "triage/Examiner.h"
#include "triage/Finding.h"

namespace accfuzz {

/// By its extension, in either source form.
bool isFortranFile(llvm::StringRef path);

/// Whether MLIR text has a type, attribute or op of FIR or HLFIR.
bool usesFir(llvm::StringRef text);

constexpr const char *fortranFile = "reproducer.f90";
/// Holds the command that shows the fault with stock tools.
constexpr const char *fortranCommandFile = "fortran.sh";

/// Translates the reproducer and compiles it once. If that shows the finding's
/// signature, adds the two files. Does nothing where flang is not installed.
void tryFortran(Finding &finding, const Fault &fault, const Examiner &examiner);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_FORTRAN_H
