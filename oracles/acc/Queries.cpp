/// What the free functions in `OpenACC.h` should return, by their comments.

#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "oracles/acc/Acc.h"
#include "oracles/core/AccessorTest.h"

using namespace mlir;

namespace accfuzz {

/// `Result` converts the result, here and in the report's C++.
#define EXPECT(function, Result, expected)                                     \
  test.expect({"acc::" #function, std::is_same_v<Result, ValueList>            \
                                      ? "SmallVector<Value>(acc::" #function   \
                                        "(op))"                                \
                                      : #Result "(acc::" #function "(op))"},   \
              Answer(expected), [&] { return Result(acc::function(op)); })

static void callDataClauseQueries(AccessorTest &test) {
  Operation *op = test.op;
  const Op &intent = test.intent;
  bool isData = intent.spec->attribute("dataClause");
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
  test.expect({"acc::getVarName", "acc::getVarName(op) == op.getName()"}, true,
              [&] {
                return acc::getVarName(op) ==
                       (name ? std::optional(name.getValue()) : std::nullopt);
              });

  // These two are documented for entry ops, and for ops that are no data ops.
  if (isData && !isEntry)
    return;
  EXPECT(getImplicitFlag, bool, isData &&intent.property("implicit") == "true");
  test.expect(
      {"acc::getDataClause", "acc::getDataClause(op) == op.getDataClause()"},
      true, [&] {
        auto stored = op->getAttrOfType<acc::DataClauseAttr>("dataClause");
        return acc::getDataClause(op) ==
               (isData ? std::optional(stored.getValue()) : std::nullopt);
      });
}

void callAccQueries(AccessorTest &test) {
  callDataClauseQueries(test);
  callAccUtilities(test);
  Operation *op = test.op;
  const Op &intent = test.intent;

  ValueList operands = test.values(intent.group("dataClauseOperands"));
  // Both functions list the same ops, so one finding covers an omission.
  if (EXPECT(getDataOperands, ValueList, operands) && !operands.empty())
    test.expect(
        {"acc::getMutableDataOperands",
         "SmallVector<Value>(acc::getMutableDataOperands(op).getAsOperandRange("
         "))"},
        operands, [&] {
          return ValueList(acc::getMutableDataOperands(op).getAsOperandRange());
        });

  auto carries = [&](StringRef name) {
    return llvm::any_of(intent.attributes,
                        [&](auto &each) { return each.name == name; });
  };
  EXPECT(isAccRoutine, bool, carries("acc.routine_info"));
  EXPECT(isSpecializedAccRoutine, bool, carries("acc.specialized_routine"));
}

} // namespace accfuzz
