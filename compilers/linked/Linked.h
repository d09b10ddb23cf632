/// The MLIR that this program is linked with.

#ifndef ACCFUZZ_COMPILERS_LINKED_LINKED_H
#define ACCFUZZ_COMPILERS_LINKED_LINKED_H

#include "compilers/Session.h"

namespace accfuzz {

class LinkedCompiler : public Compiler {
public:
  LinkedCompiler();

  void loadDialects(Session &session) override;
  OwnedOp parse(Session &session, const std::string &input) override;
  Subject build(Session &session, Case source) override;
  bool verify(Session &session, mlir::Operation *op) override;
  std::string print(Session &session, mlir::Operation *op, Form form) override;
  std::optional<OwnedOp> throughBytecode(Session &session, mlir::Operation *op,
                                         unsigned version) override;
  std::vector<PassDescription> dialectPasses(Session &session) override;
  std::string findPassError(Session &session, llvm::StringRef pass) override;
  bool runPass(Session &session, llvm::StringRef pass,
               mlir::Operation *original, mlir::Operation *copy) override;
  void forEachCase(Session &session, size_t count, Limits limits,
                   llvm::function_ref<void(size_t)> work) override;
};

/// Loads acc and the dialects that generated cases borrow ops from.
void loadCoreDialects(mlir::MLIRContext &context);

} // namespace accfuzz

#endif // ACCFUZZ_COMPILERS_LINKED_LINKED_H
