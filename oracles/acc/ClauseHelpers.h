/// Calls into the acc builders. An op's clauses are added one at a time with
/// the `add…` helpers that its class has, as Clang's lowering does.

#ifndef ACCFUZZ_ORACLES_ACC_CLAUSEHELPERS_H
#define ACCFUZZ_ORACLES_ACC_CLAUSEHELPERS_H

#include "oracles/acc/ClauseGetters.h"
#include "oracles/core/OdsBuilders.h"

namespace accfuzz {

/// One clause of the source: the same arguments for a list of device types.
struct HelperCall {
  const ClauseRule *rule;
  /// Empty stands for no device type.
  llvm::SmallVector<mlir::acc::DeviceType> devices;
  bool isKeywordOnly;
  ValueList values;
  bool devnum;
  llvm::SmallVector<mlir::acc::GangArgType> kinds;
  mlir::Attribute attribute;

  /// Tells the test what is about to be called.
  void announce(BuilderTest &test, llvm::StringRef method,
                llvm::StringRef arguments) const;
};

/// Clears the op's clauses in a copy, and has `apply` add them again in a
/// random order.
void addClausesAgain(
    BuilderTest &test, const OdsOps &ops,
    llvm::function_ref<void(mlir::Operation *, const HelperCall &)> apply);

#define ACCFUZZ_HELPER(clause, keywordOnly, method, ...)                       \
  if constexpr (requires { built.method(&context, __VA_ARGS__); })             \
    if (call.rule->name == (clause) && call.isKeywordOnly == (keywordOnly)) {  \
      call.announce(test, #method, #__VA_ARGS__);                              \
      built.method(&context, __VA_ARGS__);                                     \
      return;                                                                  \
    }

template <typename OpT>
void applyHelper(BuilderTest &test, OpT built, const HelperCall &call) {
  using namespace mlir;
  [[maybe_unused]] MLIRContext &context = *built.getContext();
  [[maybe_unused]] const auto &[rule, devices, isKeywordOnly, values, devnum,
                                kinds, attribute] = call;
  ACCFUZZ_HELPER("async", true, addAsyncOnly, devices)
  ACCFUZZ_HELPER("async", false, addAsyncOperand, values[0], devices)
  ACCFUZZ_HELPER("wait", true, addWaitOnly, devices)
  ACCFUZZ_HELPER("wait", false, addWaitOperands, devnum, values, devices)
  ACCFUZZ_HELPER("num_gangs", false, addNumGangsOperands, values, devices)
  ACCFUZZ_HELPER("num_workers", false, addNumWorkersOperand, values[0], devices)
  ACCFUZZ_HELPER("vector_length", false, addVectorLengthOperand, values[0],
                 devices)
  ACCFUZZ_HELPER("gang", true, addEmptyGang, devices)
  ACCFUZZ_HELPER("gang", false, addGangOperands, devices, kinds, values)
  ACCFUZZ_HELPER("worker", true, addEmptyWorker, devices)
  ACCFUZZ_HELPER("worker", false, addWorkerNumOperand, values[0], devices)
  ACCFUZZ_HELPER("vector", true, addEmptyVector, devices)
  ACCFUZZ_HELPER("vector", false, addVectorOperand, values[0], devices)
  ACCFUZZ_HELPER("tile", false, setTileForDeviceTypes, devices, values)
  ACCFUZZ_HELPER("collapse", false, setCollapseForDeviceTypes, devices,
                 cast<IntegerAttr>(attribute).getValue())
  ACCFUZZ_HELPER("seq", true, addSeq, devices)
  ACCFUZZ_HELPER("auto", true, addAuto, devices)
  ACCFUZZ_HELPER("independent", true, addIndependent, devices)
  ACCFUZZ_HELPER("gang", true, addGang, devices)
  ACCFUZZ_HELPER("gang", false, addGang, devices,
                 cast<IntegerAttr>(attribute).getInt())
  ACCFUZZ_HELPER("worker", true, addWorker, devices)
  ACCFUZZ_HELPER("vector", true, addVector, devices)
  ACCFUZZ_HELPER("bind symbol", false, addBindIDName, devices,
                 cast<SymbolRefAttr>(attribute))
  ACCFUZZ_HELPER("bind string", false, addBindStrName, devices,
                 cast<StringAttr>(attribute))
  ACCFUZZ_HELPER("device_type", true, addDeviceType, devices[0])
}

#undef ACCFUZZ_HELPER

template <typename OpT>
void callClauseHelpers(BuilderTest &test, const OdsOps &ops) {
  addClausesAgain(test, ops,
                  [&](mlir::Operation *built, const HelperCall &call) {
                    applyHelper(test, llvm::cast<OpT>(built), call);
                  });
}

const OdsOps &accOdsOps();
void callDataBuilders(BuilderTest &test);
void callRecipeBuilders(BuilderTest &test);
void callCodegenBuilders(BuilderTest &test);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_ACC_CLAUSEHELPERS_H
