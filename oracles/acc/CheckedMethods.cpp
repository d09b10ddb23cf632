/// Which of the ops' hand-written methods the checks call.

#include "oracles/acc/Acc.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

/// `AccApiTest.cpp` holds this against what is really called.
constexpr StringRef checked =
    "addAsyncOnly addAsyncOperand addAuto addBindIDName addBindStrName "
    "addDeviceType addEmptyGang addEmptyVector addEmptyWorker "
    "addFirstPrivatization addGang addGangOperands addIndependent "
    "addNumGangsOperands addNumWorkersOperand addPrivatization addReduction "
    "addSeq addVector addVectorLengthOperand addVectorOperand addWaitOnly "
    "addWaitOperands addWorker addWorkerNumOperand appendInputArg create "
    "createAndPopulate getAccPtr getAsyncValue getAtomicReadOp "
    "getAtomicUpdateOp getAtomicWriteOp getBindNameValue getBlockArg getBody "
    "getCollapseValue getConstructId getDataOperand "
    "getDefaultOrDeviceTypeParallelism getEffectiveBindName getFirstOp "
    "getGangDimValue getGangValue getKnownConstantLaunchArg getKnownLaunchArg "
    "getLaunchArg getLaunchParDims getNumDataOperands getNumGangsValues "
    "getNumWorkersValue getOperand getTerminator getTileValues getVarPtr "
    "getVectorLengthValue getVectorValue getViewSource getWaitDevnum "
    "getWaitValues getWorkerValue gpuParWidth hasAnyGangWorkerVector "
    "hasAsyncOnly hasAuto hasDefaultGangWorkerVector hasGang hasIndependent "
    "hasParallelismFlag hasSeq hasVector hasWaitOnly hasWorker isCacheReadonly "
    "isContainerLike isCopyinReadonly isCopyoutZero isCreateZero "
    "isEffectivelySerial isLoopLike isSelf parDimToWidth "
    "setCollapseForDeviceTypes setTileForDeviceTypes "
    "wireHoistedValueThroughIns";

bool isTrivialAccMethod(StringRef name) {
  return name.ends_with("Keyword") || name.ends_with("AttrName") ||
         name.ends_with("AttrStrName");
}

std::vector<std::string> uncheckedAccMethods(const Grammar &grammar) {
  StringSet<> known(from_range, split(checked, ' '));
  std::vector<std::string> notes;
  for (const OpSpec &spec : grammar.ops)
    for (const std::string &method : spec.methods)
      if (!known.contains(method) && !isTrivialAccMethod(method))
        notes.push_back("No check calls " + method + " of " + spec.name +
                        ": it is new, or was renamed.");
  return notes;
}

} // namespace accfuzz
