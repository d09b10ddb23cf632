#include "cli/Cli.h"
#include "oracles/acc/Acc.h"

int main(int argc, char **argv) {
  accfuzz::LinkedDialect acc = accfuzz::accDialect();
  acc.registerDialects = accfuzz::registerUpstreamDialects;
  acc.registerOtherPasses = accfuzz::registerUpstreamPasses;
  return accfuzz::runCli(argc, argv, acc);
}
