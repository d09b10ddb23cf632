/// The planted dialect's stock `mlir-opt`.

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "tests/planted/Faults.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  planted::registerDialect(registry);
  planted::registerPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "planted-opt", registry));
}
