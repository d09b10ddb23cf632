#include "cli/Cli.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"

void accfuzz::registerUpstreamDialects(mlir::DialectRegistry &registry) {
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
}
