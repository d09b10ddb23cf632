/// Writes a case as MLIR text, with no help from MLIR.

#ifndef ACCFUZZ_GENERATORS_CASE_WRITER_H
#define ACCFUZZ_GENERATORS_CASE_WRITER_H

#include "generators/case/Case.h"

namespace accfuzz {

/// Generic form, which stays valid when a dialect's syntax changes. Functions
/// are in their usual form.
std::string writeGeneric(const Case &source);

/// Custom form, spelled from each op's assembly format. Each `style` orders the
/// clauses and takes the optional parts differently. An op whose format cannot
/// be spelled comes out in generic form.
std::string writeCustom(const Case &source, uint64_t style);

/// What both forms share: layout, value names, regions and generic ops.
class Writer {
public:
  Writer(const Case &source, std::optional<uint64_t> style);
  std::string run();

  Writer &operator<<(llvm::StringRef text) {
    out += text;
    return *this;
  }
  /// Writes a space, unless there is one or a bracket has just opened.
  Writer &space();
  void values(llvm::ArrayRef<ValueId> list);
  void types(llvm::ArrayRef<ValueId> list);
  /// `%0, %1 : i32, f32`.
  void typedValues(llvm::ArrayRef<ValueId> list);
  /// `%0 : i32, %1 : f32`, with locations for block arguments.
  void arguments(llvm::ArrayRef<ValueId> list, llvm::StringRef colon = ": ");
  void signature(llvm::ArrayRef<ValueId> inputs,
                 llvm::ArrayRef<ValueId> results);
  void dictionary(llvm::ArrayRef<NamedAttr> attributes);
  void region(const Region &blocks, bool showsEntryArguments = true);

  const Case &source;

private:
  void line(const Op &op);
  void generic(const Op &op);
  bool function(const Op &op);

  std::optional<uint64_t> style;
  std::string out;
  std::vector<int> names;
  int nameCount = 0;
  unsigned indent = 0;
};

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_CASE_WRITER_H
