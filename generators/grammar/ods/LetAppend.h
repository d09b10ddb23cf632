/// `let append` and `let prepend`, for a TableGen that is older than the ODS.

#ifndef ACCFUZZ_GENERATORS_GRAMMAR_ODS_LETAPPEND_H
#define ACCFUZZ_GENERATORS_GRAMMAR_ODS_LETAPPEND_H

#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TableGen/Record.h"

namespace accfuzz {

/// The real files. If the linked TableGen needs it, each such `let` in a record
/// becomes a field of its own.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
fileSystemForTableGen(llvm::ArrayRef<std::string> includeFolders);

/// In ops, attributes and types, joins those fields to the ones that they
/// extend. Other fields that were computed from these keep their values.
void applyLetAppends(llvm::RecordKeeper &records);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_GRAMMAR_ODS_LETAPPEND_H
