/// accfuzz, with the planted dialect in place of acc.

#include "cli/Cli.h"
#include "tests/planted/Faults.h"

int main(int argc, char **argv) {
  return accfuzz::runCli(argc, argv, planted::linkedDialect());
}
