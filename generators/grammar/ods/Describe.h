/// The parts of what `readOds` writes.

#ifndef ACCFUZZ_GENERATORS_GRAMMAR_ODS_DESCRIBE_H
#define ACCFUZZ_GENERATORS_GRAMMAR_ODS_DESCRIBE_H

#include "generators/grammar/Grammar.h"
#include "mlir/TableGen/Operator.h"
#include "llvm/TableGen/Record.h"

namespace accfuzz {

std::string unqualified(llvm::StringRef name);

/// The first group that `pattern` captures in `text`, or nothing.
std::string capture(llvm::StringRef pattern, llvm::StringRef text);

/// `namesByClass` gives the name of each of the dialect's ops.
OpSpec describeOp(const mlir::tblgen::Operator &op,
                  const llvm::StringMap<std::string> &namesByClass);

std::vector<AttrSpec> describeAttributes(const mlir::tblgen::Operator &op);
std::vector<AttrSpec> describeProperties(const mlir::tblgen::Operator &op);

/// Every `AttrDef` in the file.
std::vector<AttrDefinition>
describeAttributes(const llvm::RecordKeeper &records);

/// The dialect's `TypeDef`s, and the types that only its descriptions spell.
std::vector<TypeDefinition> describeTypes(const llvm::RecordKeeper &records,
                                          llvm::StringRef dialect);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_GRAMMAR_ODS_DESCRIBE_H
