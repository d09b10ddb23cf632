/// The `accfuzz` command.

#ifndef ACCFUZZ_CLI_CLI_H
#define ACCFUZZ_CLI_CLI_H

#include "compilers/Session.h"

namespace accfuzz {

/// Runs a subcommand and returns its exit status. The first of `dialects` is
/// the default.
int runCli(int argc, char **argv, llvm::ArrayRef<LinkedDialect> dialects);

/// So that `check` reads inputs that use any upstream dialect.
void registerUpstreamDialects(mlir::DialectRegistry &registry);
void registerUpstreamPasses();

} // namespace accfuzz

#endif // ACCFUZZ_CLI_CLI_H
