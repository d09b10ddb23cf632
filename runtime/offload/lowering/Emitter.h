/// Creates ops by name, so that the lowering needs no dialect's header.

#ifndef ACCFUZZ_RUNTIME_OFFLOAD_LOWERING_EMITTER_H
#define ACCFUZZ_RUNTIME_OFFLOAD_LOWERING_EMITTER_H

#include "mlir/IR/Builders.h"
#include "runtime/interpreter/Module.h"
#include "runtime/interpreter/Stop.h"
#include "runtime/offload/core/Services.h"
#include <map>

namespace accfuzz::offload {

using interpreter::isOp;
using interpreter::unsupported;
using interpreter::Values;
using Body = llvm::function_ref<void()>;

/// An integer or float value, or a constant, that is to become an `index`.
struct Word {
  Word(mlir::Value value) : value(value) {}
  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  Word(T number) : number(static_cast<int64_t>(number)) {}

  mlir::Value value;
  int64_t number = 0;
};

/// As `arith.cmpi` numbers them.
enum class Predicate { Eq, Ne, Slt, Sle, Sgt, Sge, Ult };

std::optional<int64_t> constantOf(mlir::Value value);

class Emitter : public mlir::OpBuilder {
public:
  using Attributes = llvm::ArrayRef<mlir::NamedAttribute>;

  /// Starts at the end of the module's `@main`, which it adds if there is none.
  explicit Emitter(mlir::Operation *module);

  mlir::Operation *op(llvm::StringRef name, mlir::ValueRange operands = {},
                      mlir::TypeRange results = {}, Attributes attributes = {},
                      unsigned regions = 0);
  /// Arithmetic is folded where it can be.
  mlir::Value value(llvm::StringRef name, mlir::ValueRange operands,
                    mlir::Type type, Attributes attributes = {});
  mlir::NamedAttribute segments(llvm::ArrayRef<int32_t> sizes);
  /// Writes at the start of `@main`, after what is there already.
  void atStart(Body body);

  /// Integers are sign-extended, but not `i1`. Floats give their bits.
  mlir::Value word(Word word);
  mlir::Value boolean(bool holds);
  mlir::Value fromWord(mlir::Value word, mlir::Type integer);
  /// An op of arith on two words.
  mlir::Value math(llvm::StringRef name, Word left, Word right);
  mlir::Value add(Word left, Word right) { return math("addi", left, right); }
  mlir::Value sub(Word left, Word right) { return math("subi", left, right); }
  mlir::Value mul(Word left, Word right) { return math("muli", left, right); }
  mlir::Value compare(Predicate predicate, Word left, Word right);
  mlir::Value logicalAnd(mlir::Value left, mlir::Value right);
  mlir::Value select(mlir::Value condition, Word yes, Word no);

  /// Only a branch that can be taken is written.
  void ifThen(mlir::Value condition, Body then, Body otherwise = {});
  void loop(Word first, Word end, Word step,
            llvm::function_ref<void(mlir::Value)> body);

  mlir::Value onStack(mlir::MemRefType type, mlir::ValueRange sizes = {});
  /// These two take a memref of one element.
  mlir::Value load(mlir::Value memref);
  void store(mlir::Value value, mlir::Value memref);
  mlir::Value size(mlir::Value memref, int64_t dim);
  /// Where the memref's allocation starts.
  mlir::Value base(mlir::Value memref);
  /// Where its first element is.
  mlir::Value address(mlir::Value memref);
  /// Its offset, sizes and strides.
  Values layout(mlir::Value memref);

  mlir::Value call(Service service, llvm::ArrayRef<Word> arguments);

private:
  mlir::Operation *module;
  mlir::Block *entry;
  mlir::Operation *endOfStart = nullptr;
  std::map<int64_t, mlir::Value> constants;
  llvm::StringMap<bool> declared;
};

mlir::MemRefType memrefOf(mlir::Value value);
/// The bytes that an element takes in memory.
int64_t sizeOf(mlir::Type element);

} // namespace accfuzz::offload

#endif // ACCFUZZ_RUNTIME_OFFLOAD_LOWERING_EMITTER_H
