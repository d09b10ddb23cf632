/// The parts of the JSON that `readOds` writes.

#ifndef ACCFUZZ_GENERATORS_ODS_DESCRIBE_H
#define ACCFUZZ_GENERATORS_ODS_DESCRIBE_H

#include "mlir/TableGen/Operator.h"
#include "llvm/Support/JSON.h"
#include "llvm/TableGen/Record.h"

namespace accfuzz {

std::string unqualified(llvm::StringRef name);

/// The first group that `pattern` captures in `text`, or nothing.
std::string capture(llvm::StringRef pattern, llvm::StringRef text);

/// `namesByClass` gives the name of each of the dialect's ops.
llvm::json::Object describeOp(const mlir::tblgen::Operator &op,
                              const llvm::StringMap<std::string> &namesByClass);

llvm::json::Array describeAttributes(const mlir::tblgen::Operator &op);
llvm::json::Array describeProperties(const mlir::tblgen::Operator &op);

/// Every `AttrDef` in the file.
llvm::json::Array describeAttributes(const llvm::RecordKeeper &records);

/// The dialect's `TypeDef`s, and the types that only its descriptions spell.
llvm::json::Array describeTypes(const llvm::RecordKeeper &records,
                                llvm::StringRef dialect);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_ODS_DESCRIBE_H
