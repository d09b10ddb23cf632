/// What the free functions in `OpenACC.h` should return, by their comments.

#include "oracles/acc/Acc.h"
#include "oracles/acc/ClauseGetters.h"
#include "oracles/core/AccessorTest.h"

using namespace mlir;

namespace accfuzz {

/// `Result` converts the result, here and in the report's C++.
#define EXPECT(function, Result, expected)                                     \
  ACCFUZZ_IF_DECLARED(                                                         \
      op, function(op),                                                        \
      test.expect({"acc::" #function,                                          \
                   std::is_same_v<Result, ValueList>                           \
                       ? "SmallVector<Value>(acc::" #function "(op))"          \
                       : #Result "(acc::" #function "(op))"},                  \
                  Answer(expected), [&] { return Result(function(op)); }))

static void callDataClauseQueries(AccessorTest &test) {
  Operation *op = test.op;
  const Op &intent = test.intent;
  bool isClause = intent.spec->attribute("dataClause");
  bool isData = isClause || intent.name == "acc.map_info";
  bool isEntry = isData && !intent.results.empty();
  auto group = [&](StringRef name) {
    return isData ? test.values(intent.group(name)) : ValueList();
  };
  auto property = [&](StringRef name) {
    return isData ? test.property(name) : Attribute();
  };
  auto pointer = [](Value value) {
    return value && acc::isPointerLikeType(value.getType()) ? value : Value();
  };

  Value var = test.operand("var");
  Value accVar = isEntry ? op->getResult(0) : test.operand("accVar");
  auto varType = cast_or_null<TypeAttr>(property("varType"));
  // Their comments do not cover the variable of an op that is no clause.
  if (var && !isData)
    return;
  EXPECT(getVar, Value, var);
  EXPECT(getVarPtr, Value, pointer(var));
  EXPECT(getVarType, Type, varType ? varType.getValue() : Type());
  EXPECT(getAccVar, Value, accVar);
  EXPECT(getAccPtr, Value, pointer(accVar));
  EXPECT(getVarPtrPtr, Value, test.operand("varPtrPtr"));
  EXPECT(getBounds, ValueList, group("bounds"));
  EXPECT(getAsyncOperands, ValueList, group("asyncOperands"));
  EXPECT(getAsyncOperandsDeviceType, Attribute,
         property("asyncOperandsDeviceType"));
  EXPECT(getAsyncOnly, Attribute, property("asyncOnly"));
  EXPECT(getRecipe, Attribute, property("recipe"));

  auto name = cast_or_null<StringAttr>(property("name"));
  ACCFUZZ_IF_DECLARED(
      op, getVarName(op),
      test.expect({"acc::getVarName", "acc::getVarName(op) == op.getName()"},
                  true, [&] {
                    return getVarName(op) ==
                           (name ? std::optional(name.getValue())
                                 : std::nullopt);
                  }));
  EXPECT(isDataEntryOp, bool, isEntry);
  if (isClause || !isData)
    EXPECT(getSyntheticFlag, bool, !intent.property("synthetic").empty());

  // These two are documented for entry ops, and for ops that are no data ops.
  if (isData && !(isClause && isEntry))
    return;
  EXPECT(getImplicitFlag, bool, isData &&intent.property("implicit") == "true");
  auto stored = op->getAttrOfType<acc::DataClauseAttr>("dataClause");
  ACCFUZZ_IF_DECLARED(
      op, getDataClause(op),
      test.expect({"acc::getDataClause",
                   "acc::getDataClause(op) == op.getDataClause()"},
                  true, [&] {
                    return getDataClause(op) ==
                           (isData ? std::optional(stored.getValue())
                                   : std::nullopt);
                  }));
}

static void askForPrecedence(AccessorTest &test) {
  using acc::DeviceType;
  for (StringRef keyword :
       test.subject.session->grammar.rules->concreteDevices) {
    DeviceType device = deviceNamed(keyword);
    SmallVector<DeviceType, 3> expected{device, DeviceType::Star,
                                        DeviceType::None};
    ACCFUZZ_IF_DECLARED(
        device, getDeviceTypesByPrecedence(device),
        test.expect(
            {"acc::getDeviceTypesByPrecedence",
             "llvm::equal(acc::getDeviceTypesByPrecedence($0), std::array{$0, "
             "acc::DeviceType::Star, acc::DeviceType::None})",
             cppFor(device)},
            true,
            [&] { return getDeviceTypesByPrecedence(device) == expected; }));
  }
}

void callAccQueries(AccessorTest &test) {
  callDataClauseQueries(test);
  callAccUtilities(test);
  Operation *op = test.op;
  const Op &intent = test.intent;

  ValueList operands = test.values(intent.group("dataClauseOperands"));
  EXPECT(getDataOperands, ValueList, operands);
  // Both functions list the same ops, so one finding covers an omission.
  ACCFUZZ_IF_DECLARED(
      op, getMutableDataOperands(op).size() + getDataOperands(op).size(),
      if (!operands.empty() && !getDataOperands(op).empty()) test.expect(
          {"acc::getMutableDataOperands",
           "SmallVector<Value>(acc::getMutableDataOperands(op)."
           "getAsOperandRange())"},
          operands, [&] {
            return ValueList(getMutableDataOperands(op).getAsOperandRange());
          }));
  if (intent.name == "acc.routine")
    askForPrecedence(test);

  auto carries = [&](StringRef name) {
    return llvm::any_of(intent.attributes,
                        [&](auto &each) { return each.name == name; });
  };
  EXPECT(isAccRoutine, bool, carries("acc.routine_info"));
  EXPECT(isSpecializedAccRoutine, bool, carries("acc.specialized_routine"));
}

} // namespace accfuzz
