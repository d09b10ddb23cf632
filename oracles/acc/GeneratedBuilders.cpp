#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "oracles/OdsBuilders.h"
#include "oracles/acc/Builders.h"

const accfuzz::OdsOps &accfuzz::accOdsOps() {
  static const OdsOps ops{
#include "AccBuilders.inc"
  };
  return ops;
}
