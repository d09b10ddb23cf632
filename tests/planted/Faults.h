/// The switches of the planted dialect.

#ifndef ACCFUZZ_TESTS_PLANTED_FAULTS_H
#define ACCFUZZ_TESTS_PLANTED_FAULTS_H

#include "llvm/ADT/StringRef.h"

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace accfuzz {
struct LinkedDialect;
} // namespace accfuzz

namespace planted {

/// Names between commas. At first, those in the variable `PLANTED`.
void switchOn(llvm::StringRef faults);
bool isOn(llvm::StringRef fault);

void registerDialect(mlir::DialectRegistry &registry);
void registerPasses();
const accfuzz::LinkedDialect &linkedDialect();

} // namespace planted

#endif // ACCFUZZ_TESTS_PLANTED_FAULTS_H
