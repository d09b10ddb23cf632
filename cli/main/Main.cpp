#include "cli/Cli.h"
#include "oracles/acc/Acc.h"
#include "oracles/omp/Omp.h"

int main(int argc, char **argv) {
  accfuzz::LinkedDialect dialects[] = {accfuzz::accDialect(),
                                       accfuzz::ompDialect()};
  for (accfuzz::LinkedDialect &dialect : dialects) {
    dialect.registerDialects = accfuzz::registerUpstreamDialects;
    dialect.registerOtherPasses = accfuzz::registerUpstreamPasses;
  }
  return accfuzz::runCli(argc, argv, dialects);
}
