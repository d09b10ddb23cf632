#ifndef ACCFUZZ_TESTS_PLANTED_PLANTED_H
#define ACCFUZZ_TESTS_PLANTED_PLANTED_H

#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "tests/planted/Faults.h"

namespace planted {

std::optional<size_t> findDevice(mlir::ArrayAttr devices,
                                 mlir::acc::DeviceType device);
mlir::ArrayAttr withDevices(mlir::MLIRContext *context, mlir::ArrayAttr devices,
                            llvm::ArrayRef<mlir::acc::DeviceType> added);

} // namespace planted

#include "PlantedDialect.h.inc"
#define GET_ATTRDEF_CLASSES
#include "PlantedAttributes.h.inc"
#define GET_OP_CLASSES
#include "PlantedOps.h.inc"

#endif // ACCFUZZ_TESTS_PLANTED_PLANTED_H
