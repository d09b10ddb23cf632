#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "oracles/acc/ClauseHelpers.h"
#include "oracles/core/OdsBuilders.h"

const accfuzz::OdsOps &accfuzz::accOdsOps() {
  static const OdsOps ops{
#include "AccBuilders.inc"
  };
  return ops;
}
