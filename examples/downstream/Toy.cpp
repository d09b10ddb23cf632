#include "Toy.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"

#include "ToyDialect.h.inc"
#define GET_OP_CLASSES
#include "ToyOps.h.inc"

using namespace mlir;

static void printFactor(OpAsmPrinter &printer, Operation *,
                        IntegerAttr factor) {
  printer << "by " << factor.getInt();
}

static ParseResult parseFactor(OpAsmParser &parser, IntegerAttr &factor) {
  return failure(
      parser.parseKeyword("by") ||
      parser.parseAttribute(factor, parser.getBuilder().getI32Type()));
}

#include "ToyDialect.cpp.inc"
#define GET_OP_CLASSES
#include "ToyOps.cpp.inc"

void toy::ToyDialect::initialize() { addOperations<ScaleOp>(); }

void toy::registerDialect(DialectRegistry &registry) {
  registry.insert<ToyDialect>();
}
