/// Asks an op each device-type getter that its class has.

#ifndef ACCFUZZ_ORACLES_ACC_CLAUSEGETTERS_H
#define ACCFUZZ_ORACLES_ACC_CLAUSEGETTERS_H

#include "oracles/acc/Api.h"
#include "oracles/core/AccessorTest.h"

namespace accfuzz {

/// The enumerator for a keyword, and its name in C++.
mlir::acc::DeviceType deviceNamed(llvm::StringRef keyword);
const std::string &cppFor(mlir::acc::DeviceType device);

/// What a getter reads out of a clause.
enum class Part { Keyword, Operand, Operands, Devnum, Number, Name };

/// Calls a getter with each device type, and with none: the overload without
/// one means `DeviceType::None`. `kind` selects among a gang's arguments.
void expectForEachDevice(
    AccessorTest &test, const AccessorTest::Question &question,
    llvm::ArrayRef<llvm::StringRef> clauses, Part part,
    llvm::function_ref<Answer(std::optional<mlir::acc::DeviceType>)> ask,
    llvm::StringRef kind = {});

inline Answer toAnswer(bool flag) { return flag; }
inline Answer toAnswer(std::optional<int64_t> number) { return number; }
inline Answer toAnswer(mlir::Value value) { return value; }
inline Answer toAnswer(mlir::OperandRange values) { return ValueList(values); }

#define ACCFUZZ_GETTER(method, clause, part)                                   \
  if constexpr (requires { op.method(mlir::acc::DeviceType::None); })          \
  expectForEachDevice(                                                         \
      test,                                                                    \
      {#method, (part) == Part::Operands ? "SmallVector<Value>(op." #method    \
                                           "($0))"                             \
                                         : "op." #method "($0)"},              \
      {clause}, part, [&](std::optional<mlir::acc::DeviceType> device) {       \
        return toAnswer(device ? op.method(*device) : op.method());            \
      })

template <typename OpT>
void callClauseGetters(AccessorTest &test, OpT op) {
  ACCFUZZ_GETTER(hasAsyncOnly, "async", Part::Keyword);
  ACCFUZZ_GETTER(getAsyncValue, "async", Part::Operand);
  ACCFUZZ_GETTER(hasWaitOnly, "wait", Part::Keyword);
  ACCFUZZ_GETTER(getWaitValues, "wait", Part::Operands);
  ACCFUZZ_GETTER(getWaitDevnum, "wait", Part::Devnum);
  ACCFUZZ_GETTER(getNumGangsValues, "num_gangs", Part::Operands);
  ACCFUZZ_GETTER(getNumWorkersValue, "num_workers", Part::Operand);
  ACCFUZZ_GETTER(getVectorLengthValue, "vector_length", Part::Operand);
  ACCFUZZ_GETTER(hasGang, "gang", Part::Keyword);
  ACCFUZZ_GETTER(getGangDimValue, "gang", Part::Number);
  ACCFUZZ_GETTER(hasWorker, "worker", Part::Keyword);
  ACCFUZZ_GETTER(getWorkerValue, "worker", Part::Operand);
  ACCFUZZ_GETTER(hasVector, "vector", Part::Keyword);
  ACCFUZZ_GETTER(getVectorValue, "vector", Part::Operand);
  ACCFUZZ_GETTER(hasSeq, "seq", Part::Keyword);
  ACCFUZZ_GETTER(hasAuto, "auto", Part::Keyword);
  ACCFUZZ_GETTER(hasIndependent, "independent", Part::Keyword);
  ACCFUZZ_GETTER(getTileValues, "tile", Part::Operands);
  ACCFUZZ_GETTER(getCollapseValue, "collapse", Part::Number);
}

#undef ACCFUZZ_GETTER

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_ACC_CLAUSEGETTERS_H
