/// What each of the acc ops' hand-written getters should return.

#include "generators/case/Clauses.h"
#include "oracles/acc/Acc.h"
#include "oracles/acc/ClauseGetters.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using acc::DeviceType;

namespace accfuzz {

DeviceType deviceNamed(StringRef keyword) {
  return *acc::symbolizeDeviceType(keyword);
}

const std::string &cppFor(DeviceType device) {
  static std::array<std::string, acc::getMaxEnumValForDeviceType() + 1> names;
  std::string &name = names[static_cast<size_t>(device)];
  if (name.empty())
    name = "acc::DeviceType::" + llvm::convertToCamelFromSnakeCase(
                                     acc::stringifyDeviceType(device), true);
  return name;
}

static Answer intendedAnswer(const AccessorTest &test,
                             ArrayRef<const Clause *> clauses, StringRef device,
                             Part part, StringRef kind) {
  bool hasKeyword = false;
  const ClauseEntry *entry = nullptr;
  for (const Clause *clause : clauses) {
    hasKeyword |= clause->hasKeyword(device);
    entry = entry ? entry : clause->argumentsFor(device);
  }
  ArrayRef<ValueId> operands = entry ? entry->operands : ArrayRef<ValueId>();
  bool hasDevnum = entry && entry->devnum;
  Attribute value = entry && !entry->value.empty()
                        ? test.subject.session->attribute(entry->value)
                        : Attribute();
  switch (part) {
  case Part::Keyword:
    return hasKeyword;
  case Part::Operand:
    for (auto [index, operand] : llvm::enumerate(operands))
      if (kind.empty() || entry->kinds[index] == kind)
        return test.value(operand);
    return Value();
  case Part::Operands:
    return test.values(operands.drop_front(hasDevnum));
  case Part::Devnum:
    return hasDevnum ? test.value(operands[0]) : Value();
  case Part::Number:
    return value ? std::optional(cast<IntegerAttr>(value).getInt())
                 : std::nullopt;
  case Part::Name:
    return value;
  }
  llvm_unreachable("unknown part");
}

void expectForEachDevice(AccessorTest &test,
                         const AccessorTest::Question &question,
                         ArrayRef<StringRef> names, Part part,
                         function_ref<Answer(std::optional<DeviceType>)> ask,
                         StringRef kind) {
  SmallVector<const Clause *, 2> clauses;
  for (StringRef name : names)
    if (const Clause *clause = test.intent.clause(name))
      clauses.push_back(clause);
  auto expectOne = [&](StringRef keyword, std::optional<DeviceType> device) {
    // A malformed clause has no right answer, but must not crash a getter.
    std::optional<Answer> expected;
    size_t mentions = 0;
    for (const Clause *clause : clauses)
      mentions +=
          (clause->defect.empty() ? 0 : 2) +
          llvm::count_if(clause->entries, [&](const ClauseEntry &entry) {
            return entry.device == keyword;
          });
    if (mentions < 2)
      expected = intendedAnswer(test, clauses, keyword, part, kind);
    AccessorTest::Question asked = question;
    asked.arguments = cppFor(device.value_or(DeviceType::None));
    return test.expect(asked, expected, [&] { return ask(device); });
  };
  for (const std::string &keyword : test.subject.session->grammar.devices)
    if (!expectOne(keyword, deviceNamed(keyword)))
      return;
  expectOne("none", std::nullopt);
}

/// For a getter that takes nothing.
#define EXPECT(method, expected)                                               \
  test.expect({#method, "op." #method "()", {}, true}, Answer(expected),       \
              [&] { return toAnswer(op.method()); })

/// A construct's data operands are its data clauses', with or without those
/// that privatize: the dialect's ops differ in that.
static void expectDataOperands(AccessorTest &test,
                               function_ref<unsigned()> count,
                               function_ref<Value(unsigned)> operandAt) {
  const Op &op = test.intent;
  Values all;
  for (auto [spec, group] : llvm::zip(op.spec->operands, op.operands))
    if (llvm::is_contained({"reductionOperands", "privateOperands",
                            "firstprivateOperands", "dataClauseOperands"},
                           spec.name))
      llvm::append_range(all, group);
  ArrayRef<ValueId> intended = op.group("dataClauseOperands");
  if (count() != intended.size() ||
      !op.spec->operandIndex("dataClauseOperands"))
    intended = all;

  using Number = std::optional<int64_t>;
  if (!test.expect(
          {"getNumDataOperands", "int64_t(op.getNumDataOperands())", {}, true},
          Number(intended.size()), [&] { return Number(count()); }))
    return;
  for (auto [index, id] : llvm::enumerate(intended))
    test.expect({"getDataOperand", "op.getDataOperand($0)",
                 std::to_string(index), true},
                test.value(id), [&] { return operandAt(index); });
}

template <typename OpT>
static void callSharedGetters(AccessorTest &test, OpT op) {
  const Op &intent = test.intent;
  callClauseGetters(test, op);
  if constexpr (requires { op.getDataOperand(0); })
    expectDataOperands(
        test, [&] { return op.getNumDataOperands(); },
        [&](unsigned index) { return op.getDataOperand(index); });
  // Pointers only where the variable is one, and not a mappable value.
  auto pointer = [](Value value) {
    return acc::isPointerLikeType(value.getType()) ? value : Value();
  };
  if constexpr (requires { op.getVarPtr(); })
    test.expect({"getVarPtr", "Value(op.getVarPtr())"},
                pointer(test.operand("var")),
                [&] { return Value(op.getVarPtr()); });
  if constexpr (requires { op.getAccPtr(); })
    test.expect({"getAccPtr", "Value(op.getAccPtr())"},
                pointer(intent.results.empty() ? test.operand("accVar")
                                               : test.value(intent.results[0])),
                [&] { return Value(op.getAccPtr()); });
  if constexpr (requires { op.getConstructId(); })
    test.expect({"getConstructId", "op.getConstructId()", {}, true}, true, [&] {
      return acc::stringifyConstruct(op.getConstructId()) ==
             "acc_construct_" + intent.name.substr(4);
    });
  if constexpr (requires { op.getBody(); })
    if (!intent.regions[0].empty())
      test.expect(
          {"getBody", "&op.getBody() == &op->getRegion(0).front()", {}, true},
          true, [&] { return &op.getBody() == &op->getRegion(0).front(); });
}

static void callLoopGetters(AccessorTest &test, acc::LoopOp op) {
  const Op &loop = test.intent;
  EXPECT(isLoopLike, !loop.group("lowerbound").empty());
  EXPECT(isContainerLike, loop.group("lowerbound").empty());
  for (unsigned i = 0; i <= acc::getMaxEnumValForGangArgType(); ++i) {
    auto kind = static_cast<acc::GangArgType>(i);
    StringRef name = acc::stringifyGangArgType(kind);
    expectForEachDevice(
        test,
        {"getGangValue",
         ("op.getGangValue(acc::GangArgType::" + name + ", $0)").str()},
        {"gang"}, Part::Operand,
        [&](std::optional<DeviceType> device) {
          return device ? op.getGangValue(kind, *device)
                        : op.getGangValue(kind);
        },
        name);
  }
  if (!defectsOf(test.subject.source, loop).empty())
    return;

  EXPECT(hasDefaultGangWorkerVector,
         llvm::any_of(ArrayRef<StringRef>{"gang", "worker", "vector"},
                      [&](StringRef level) {
                        return loop.clause(level)->hasKeyword("none") ||
                               loop.clause(level)->argumentsFor("none");
                      }));
  auto modeFor = [&](StringRef device) -> std::optional<acc::LoopParMode> {
    for (StringRef mode : {"seq", "auto", "independent"})
      if (loop.clause(mode)->hasKeyword(device))
        return acc::symbolizeLoopParMode("loop_" + mode.str());
    return std::nullopt;
  };
  using Number = std::optional<int64_t>;
  for (const std::string &keyword : test.subject.session->grammar.devices) {
    DeviceType device = deviceNamed(keyword);
    std::optional<acc::LoopParMode> own = modeFor(keyword);
    test.expect(
        {"hasParallelismFlag", "op.hasParallelismFlag($0)", cppFor(device)},
        own.has_value(), [&] { return op.hasParallelismFlag(device); });
    test.expect(
        {"getDefaultOrDeviceTypeParallelism",
         "int64_t(op.getDefaultOrDeviceTypeParallelism($0))", cppFor(device)},
        Number(static_cast<int64_t>(own.value_or(*modeFor("none")))), [&] {
          return Number(static_cast<int64_t>(
              op.getDefaultOrDeviceTypeParallelism(device)));
        });
  }
}

static void callRoutineGetters(AccessorTest &test, acc::RoutineOp op) {
  expectForEachDevice(
      test,
      {"getBindNameValue",
       "[&] { auto name = op.getBindNameValue($0); return name ? std::visit("
       "[](Attribute each) { return each; }, *name) : Attribute(); }()"},
      {"bind symbol", "bind string"}, Part::Name,
      [&](std::optional<DeviceType> device) {
        auto name =
            device ? op.getBindNameValue(*device) : op.getBindNameValue();
        return name ? std::visit([](Attribute each) { return each; }, *name)
                    : Attribute();
      });
}

static void callCaptureGetters(AccessorTest &test, acc::AtomicCaptureOp op) {
  auto child = [&](StringRef name) -> Operation * {
    for (Operation &inner : op.getRegion().front())
      if (inner.getName().getStringRef() == name)
        return &inner;
    return nullptr;
  };
  auto expectChild = [&](StringRef method, StringRef name, auto get) {
    test.expect({method, ("bool(op." + method + "())").str()},
                child(name) != nullptr, [&] {
                  Operation *got = std::invoke(get, op);
                  return got == child(name) ? got != nullptr : !child(name);
                });
  };
  expectChild("getAtomicReadOp", "acc.atomic.read",
              &acc::AtomicCaptureOp::getAtomicReadOp);
  expectChild("getAtomicWriteOp", "acc.atomic.write",
              &acc::AtomicCaptureOp::getAtomicWriteOp);
  expectChild("getAtomicUpdateOp", "acc.atomic.update",
              &acc::AtomicCaptureOp::getAtomicUpdateOp);
}

void callAccAccessors(AccessorTest &test) {
  const Op &intent = test.intent;
  TypeSwitch<Operation *>(test.op)
      .Case<ACC_DATA_CLAUSE_OPS, ACC_COMPUTE_LOOP_AND_DATA_CONSTRUCT_OPS,
            acc::RoutineOp>([&](auto op) { callSharedGetters(test, op); });

  auto isClause = [&](StringRef keyword) {
    return keywordOf(intent, "dataClause") == keyword;
  };
  auto isModified = [&](StringRef keyword) {
    return llvm::is_contained(llvm::split(keywordOf(intent, "modifiers"), ','),
                              keyword);
  };
  TypeSwitch<Operation *>(test.op)
      .Case([&](acc::LoopOp op) { callLoopGetters(test, op); })
      .Case([&](acc::RoutineOp op) { callRoutineGetters(test, op); })
      .Case([&](acc::AtomicCaptureOp op) { callCaptureGetters(test, op); })
      .Case([&](acc::AtomicUpdateOp op) {
        test.expect({"getFirstOp",
                     "op.getFirstOp() == &op.getRegion().front().front()"},
                    true, [&] {
                      return op.getFirstOp() == &op.getRegion().front().front();
                    });
      })
      .Case([&](acc::CopyinOp op) {
        EXPECT(isCopyinReadonly,
               isClause("acc_copyin_readonly") || isModified("readonly"));
      })
      .Case([&](acc::CacheOp op) {
        EXPECT(isCacheReadonly,
               isClause("acc_cache_readonly") || isModified("readonly"));
      })
      .Case([&](acc::CreateOp op) {
        EXPECT(isCreateZero, isClause("acc_create_zero") ||
                                 isClause("acc_copyout_zero") ||
                                 isModified("zero"));
      })
      .Case([&](acc::CopyoutOp op) {
        EXPECT(isCopyoutZero,
               isClause("acc_copyout_zero") || isModified("zero"));
      })
      .Case([&](acc::UpdateHostOp op) {
        EXPECT(isSelf, isClause("acc_update_self"));
      });
}

} // namespace accfuzz
