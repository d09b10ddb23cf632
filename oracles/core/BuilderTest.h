/// Builds one op again through the dialect's C++ API, in each way that clients
/// do, and holds each result against what was meant.

#ifndef ACCFUZZ_ORACLES_CORE_BUILDERTEST_H
#define ACCFUZZ_ORACLES_CORE_BUILDERTEST_H

#include "generators/Choices.h"
#include "mlir/IR/Builders.h"
#include "oracles/core/AccessorTest.h"

namespace accfuzz {

class BuilderTest : public OpUnderTest {
public:
  BuilderTest(const Subject &subject, const Op &intent, mlir::Operation *op,
              Verdict &verdict, uint64_t variant);

  /// The op's intent without its regions and discardable attributes. With
  /// `members`, without its other operands and properties too.
  Op meant() const;
  Op meant(llvm::ArrayRef<llvm::StringRef> members) const;

  /// Runs `make` with the builder at a random place. The op must land there and
  /// be `expected`, and the builder must stay. `code` is `make` as C++ that
  /// declares `built`. Returns whether all that held.
  bool expect(llvm::StringRef way, llvm::StringRef code, const Op &expected,
              llvm::function_ref<mlir::Operation *()> make);

  /// For a helper that makes a whole symbol op, or declines and gives null.
  /// `findFlaw` says what is wrong with a valid result, if anything.
  void
  expectValid(llvm::StringRef way, llvm::StringRef code,
              llvm::function_ref<mlir::Operation *()> make,
              llvm::function_ref<llvm::StringRef(mlir::Operation *)> findFlaw);

  /// For `make` to call before each further step, such as one helper call. A
  /// crash in the step, or a difference in its members, is blamed on `method`.
  void step(llvm::StringRef method, llvm::StringRef code,
            llvm::ArrayRef<llvm::StringRef> members = {});

  /// Records that this MLIR has no such builder.
  void skipMissing(llvm::StringRef way);

  /// A copy of the op that is `meant()`, at the builder's place.
  mlir::Operation *cloneOp();

  /// One of the results that equal the whole op, to take its place. Null if
  /// there is none.
  OwnedOp replacement;

  mlir::OpBuilder builder;
  mlir::Location loc;
  Choices choices;

private:
  /// Null after reporting a fault, and when `make` declined.
  OwnedOp place(llvm::StringRef way, llvm::StringRef code, mlir::Block *block,
                llvm::function_ref<mlir::Operation *()> make);
  void fail(Severity severity, llvm::StringRef symptom, std::string detail,
            const std::string &check);

  std::string culprit, statements;
  llvm::SmallVector<std::pair<llvm::StringRef, llvm::StringRef>> blame;
};

/// `BuilderTest::expect` for one expression, whose text goes into the report.
/// It may name `builder`, `loc`, `op` and `OpT`.
#define ACCFUZZ_EXPECT_BUILT(test, way, expected, ...)                         \
  (test).expect(way, "auto built = " #__VA_ARGS__ ";", expected, [&] {         \
    [[maybe_unused]] mlir::OpBuilder &builder = (test).builder;                \
    [[maybe_unused]] mlir::Location loc = (test).loc;                          \
    return (__VA_ARGS__).getOperation();                                       \
  })

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_CORE_BUILDERTEST_H
