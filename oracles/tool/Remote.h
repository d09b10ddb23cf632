/// What a `Session` does when a tool stands in for the linked MLIR.

#ifndef ACCFUZZ_ORACLES_TOOL_REMOTE_H
#define ACCFUZZ_ORACLES_TOOL_REMOTE_H

#include "oracles/tool/Tool.h"
#include "llvm/ADT/DenseMap.h"

namespace accfuzz {

/// The tool parses, verifies, prints and runs passes. Its generic form is read
/// into a context that knows none of its dialects, where IR can be compared and
/// lifted as usual. A crash of the tool abandons the guarded action, as one of
/// our own would.
class Remote {
public:
  explicit Remote(Session &session);

  /// Input that crashes the tool's verifier parses, and crashes in `verify`.
  OwnedOp parse(const std::string &input);
  /// Never crashes: what the tool does not accept fails in `verify`.
  OwnedOp read(const std::string &genericText);
  bool verify(mlir::Operation *module);
  std::string print(mlir::Operation *module, Form form);
  std::optional<OwnedOp> throughBytecode(mlir::Operation *module,
                                         unsigned version);
  /// `module` is a clone of `original`, and takes the output's contents.
  bool runPass(llvm::StringRef pass, mlir::Operation *original,
               mlir::Operation *module);

private:
  struct Origin {
    /// What the tool was given, and what it made of that.
    std::string input;
    const Reply *reply = nullptr;
  };
  /// Null unless the tool succeeded.
  const Reply *accept(const Reply *reply);
  OwnedOp adopt(const std::string &text, Origin origin);

  Session &session;
  Tool &tool;
  /// Every module comes from here, so an address that is used again is
  /// overwritten.
  llvm::DenseMap<mlir::Operation *, Origin> origins;
};

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_TOOL_REMOTE_H
