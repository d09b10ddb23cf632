#include "cli/Cli.h"
#include "oracles/acc/Acc.h"

int main(int argc, char **argv) {
  accfuzz::LinkedDialect acc = accfuzz::accDialect();
  acc.registerDialects = accfuzz::registerUpstreamDialects;
  return accfuzz::runCli(argc, argv, acc);
}
