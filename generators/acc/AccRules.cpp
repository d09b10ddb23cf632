#include "generators/acc/AccRules.h"

#include "generators/acc/Pairings.h"
#include "generators/grammar/Embedded.h"
#include "generators/syntax/Atomics.h"
#include "llvm/ADT/STLExtras.h"

namespace accfuzz {

static std::vector<ClauseRule> clauseRules() {
  return {
      {.name = "async",
       .keywordOnly = "asyncOnly",
       .operands = "asyncOperands",
       .deviceTypes = "asyncOperandsDeviceType"},
      {.name = "async",
       .keywordOnly = "async",
       .operands = "asyncOperands",
       .deviceTypes = "asyncOperandsDeviceType"},
      {.name = "wait",
       .keywordOnly = "waitOnly",
       .operands = "waitOperands",
       .deviceTypes = "waitOperandsDeviceType",
       .segments = "waitOperandsSegments",
       .devnum = "hasWaitDevnum"},
      {.name = "num_gangs",
       .operands = "numGangs",
       .deviceTypes = "numGangsDeviceType",
       .segments = "numGangsSegments"},
      {.name = "num_workers",
       .operands = "numWorkers",
       .deviceTypes = "numWorkersDeviceType"},
      {.name = "vector_length",
       .operands = "vectorLength",
       .deviceTypes = "vectorLengthDeviceType"},
      // Loops.
      {.name = "gang",
       .keywordOnly = "gang",
       .operands = "gangOperands",
       .deviceTypes = "gangOperandsDeviceType",
       .segments = "gangOperandsSegments",
       .argumentKinds = "gangOperandsArgType"},
      {.name = "worker",
       .keywordOnly = "worker",
       .operands = "workerNumOperands",
       .deviceTypes = "workerNumOperandsDeviceType"},
      {.name = "vector",
       .keywordOnly = "vector",
       .operands = "vectorOperands",
       .deviceTypes = "vectorOperandsDeviceType"},
      {.name = "tile",
       .operands = "tileOperands",
       .deviceTypes = "tileOperandsDeviceType",
       .segments = "tileOperandsSegments"},
      {.name = "collapse",
       .values = "collapse",
       .deviceTypes = "collapseDeviceType"},
      {.name = "seq", .keywordOnly = "seq"},
      {.name = "auto", .keywordOnly = "auto_"},
      {.name = "independent", .keywordOnly = "independent"},
      // Routines.
      {.name = "gang",
       .keywordOnly = "gang",
       .values = "gangDim",
       .deviceTypes = "gangDimDeviceType"},
      {.name = "worker", .keywordOnly = "worker"},
      {.name = "vector", .keywordOnly = "vector"},
      {.name = "bind symbol",
       .values = "bindIdName",
       .deviceTypes = "bindIdNameDeviceType"},
      {.name = "bind string",
       .values = "bindStrName",
       .deviceTypes = "bindStrNameDeviceType"},
      {.name = "bind string",
       .values = "bindName",
       .deviceTypes = "bindNameDeviceType"},
      // init and shutdown.
      {.name = "device_type", .keywordOnly = "device_types"},
  };
}

const Rules &accRules() {
  static const Rules rules = [] {
    Rules all{.deviceTypeClass = "DeviceTypeAttr",
              .concreteDevices = {"host", "multicore", "nvidia", "radeon"},
              .typeInterfaces = {{"PointerLikeType", "BaseMemRefType"},
                                 {"PointerLikeType", "LLVMPointerType"},
                                 {"PointerLikeType", "PrivateType"}},
              .clauses = clauseRules(),
              .directives = accDirectiveRules(),
              .premises = accPairingPremises(),
              .attributes = accAttributeRules(),
              .optionalOps = {"acc.map_info"}};
    for (const OpRule &rule : accCodegenRules())
      llvm::append_range(all.optionalOps, rule.ops);
    for (auto *part :
         {accDataRules, accConstructRules, accRecipeRules, accCodegenRules})
      llvm::append_range(all.ops, part());
    llvm::append_range(all.ops, atomicRules({.read = "acc.atomic.read",
                                             .write = "acc.atomic.write",
                                             .update = "acc.atomic.update",
                                             .capture = "acc.atomic.capture"}));
    return all;
  }();
  return rules;
}

const Grammar &accGrammar() {
  static const std::unique_ptr<Grammar> grammar =
      Grammar::load(embeddedGrammars().at("acc.grammar"), accRules());
  return *grammar;
}

} // namespace accfuzz
