/// Asks one op a question through its C++ API, and holds the answer against the
/// op's intent.

#ifndef ACCFUZZ_ORACLES_CORE_ACCESSORTEST_H
#define ACCFUZZ_ORACLES_CORE_ACCESSORTEST_H

#include "compilers/Session.h"
#include "mlir/IR/Operation.h"
#include "oracles/core/Verdict.h"
#include <variant>

namespace accfuzz {

using ValueList = llvm::SmallVector<mlir::Value, 4>;
using Answer = std::variant<bool, std::optional<int64_t>, mlir::Value,
                            ValueList, mlir::Attribute, mlir::Type>;

/// What code that calls into a dialect needs to know about one op.
class OpUnderTest {
public:
  OpUnderTest(const Subject &subject, const Op &intent, mlir::Operation *op,
              Verdict &verdict)
      : subject(subject), intent(intent), op(op), verdict(verdict) {}

  mlir::Value value(ValueId id) const {
    return mlir::Value::getFromOpaquePointer(subject.values[id]);
  }
  ValueList values(llvm::ArrayRef<ValueId> ids) const;
  /// The first value of an operand group, or null.
  mlir::Value operand(llvm::StringRef group) const;
  /// Null if absent.
  mlir::Attribute property(llvm::StringRef name) const;

  /// A C++ expression for an answer, given a variable `op`.
  std::string cppFor(const Answer &answer) const;
  /// Records that a hand-written method was exercised.
  void noteCall(llvm::StringRef method) const;

  const Subject &subject;
  const Op &intent;
  mlir::Operation *op;

protected:
  /// Adds the faults, as shown by `statements` run on this op.
  void report(Verdict found, const std::string &statements);

  Verdict &verdict;
};

class AccessorTest : public OpUnderTest {
public:
  using OpUnderTest::OpUnderTest;

  struct Question {
    llvm::StringRef method;
    /// The C++ expression, where `$0` stands for `arguments`.
    llvm::StringRef code;
    llvm::StringRef arguments = {};
    /// Whether each op has its own copy of the method, and not a call of one
    /// shared helper.
    bool isPerOp = false;
  };

  /// With nothing `expected`, the call only has to return. True if all is well.
  bool expect(const Question &question, const std::optional<Answer> &expected,
              llvm::function_ref<Answer()> ask);
};

/// Gives `calls` each op of the dialect.
Verdict testEachOp(const Subject &subject, void (*calls)(AccessorTest &),
                   const std::string &oracle);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_CORE_ACCESSORTEST_H
