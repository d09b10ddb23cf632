/// What each of the acc ops' hand-written getters should return.

#include "generators/case/Clauses.h"
#include "mlir/IR/Matchers.h"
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
  if constexpr (requires { op.method(); })                                     \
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

/// Whether a gang, worker or vector clause names the device.
static bool hasAnyLevel(const Op &op, StringRef device) {
  return llvm::any_of(op.clauses, [&](const Clause &clause) {
    return llvm::is_contained({"gang", "worker", "vector", "num_gangs",
                               "num_workers", "vector_length"},
                              clause.rule->name) &&
           (clause.hasKeyword(device) || clause.argumentsFor(device));
  });
}

/// Nothing where the op does not say: it has a size that is no constant, or one
/// for a device type.
[[maybe_unused]] static std::optional<Answer>
hasOneThread(const AccessorTest &test) {
  bool isOne = true;
  for (StringRef name : {"num_gangs", "num_workers", "vector_length"}) {
    const Clause &clause = *test.intent.clause(name);
    const ClauseEntry *entry = clause.argumentsFor("none");
    if (clause.entries.size() > (entry != nullptr))
      return std::nullopt;
    isOne &= entry != nullptr;
    for (Value size : entry ? test.values(entry->operands) : ValueList()) {
      if (!matchPattern(size, m_Constant()))
        return std::nullopt;
      isOne &= matchPattern(size, m_One());
    }
  }
  return isOne;
}

template <typename OpT>
static void callLevelGetters(AccessorTest &test, OpT op) {
  if (!defectsOf(test.subject.source, test.intent).empty() ||
      llvm::any_of(test.intent.clauses, std::mem_fn(&Clause::isAmbiguous)))
    return;
  if constexpr (requires { op.hasAnyGangWorkerVector(DeviceType::None); })
    for (const std::string &keyword : test.subject.session->grammar.devices)
      test.expect({"hasAnyGangWorkerVector", "op.hasAnyGangWorkerVector($0)",
                   cppFor(deviceNamed(keyword))},
                  hasAnyLevel(test.intent, keyword), [&] {
                    return op.hasAnyGangWorkerVector(deviceNamed(keyword));
                  });
  if constexpr (requires { op.isEffectivelySerial(); })
    test.expect({"isEffectivelySerial", "op.isEffectivelySerial()"},
                hasOneThread(test), [&] { return op.isEffectivelySerial(); });
}

template <typename OpT>
static void callSharedGetters(AccessorTest &test, OpT op) {
  const Op &intent = test.intent;
  callClauseGetters(test, op);
  callLevelGetters(test, op);
  if constexpr (requires { op.getDataOperand(op.getNumDataOperands()); })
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

static void callLoopGetters(AccessorTest &test, auto op) {
  const Op &loop = test.intent;
  EXPECT(isLoopLike, !loop.group("lowerbound").empty());
  EXPECT(isContainerLike, loop.group("lowerbound").empty());
  for (unsigned i = 0; i <= acc::getMaxEnumValForGangArgType(); ++i) {
    auto kind = static_cast<acc::GangArgType>(i);
    StringRef name = acc::stringifyGangArgType(kind);
    if constexpr (requires { op.getGangValue(kind); })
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

  EXPECT(hasDefaultGangWorkerVector, hasAnyLevel(loop, "none"));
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
    if constexpr (requires { op.hasParallelismFlag(device); })
      test.expect(
          {"hasParallelismFlag", "op.hasParallelismFlag($0)", cppFor(device)},
          own.has_value(), [&] { return op.hasParallelismFlag(device); });
    if constexpr (requires { op.getDefaultOrDeviceTypeParallelism(device); })
      test.expect(
          {"getDefaultOrDeviceTypeParallelism",
           "int64_t(op.getDefaultOrDeviceTypeParallelism($0))", cppFor(device)},
          Number(static_cast<int64_t>(own.value_or(*modeFor("none")))), [&] {
            return Number(static_cast<int64_t>(
                op.getDefaultOrDeviceTypeParallelism(device)));
          });
  }
}

static Attribute attributeOf(const auto &name) {
  return name ? std::visit([](Attribute each) { return each; }, *name)
              : Attribute();
}

static void callRoutineGetters(AccessorTest &test, auto op) {
  auto codeFor = [](StringRef method) {
    return ("[&] { auto name = op." + method +
            "($0); return name ? std::visit([](Attribute each) { return each; "
            "}, *name) : Attribute(); }()")
        .str();
  };
  if constexpr (requires { op.getBindNameValue(); })
    expectForEachDevice(test, {"getBindNameValue", codeFor("getBindNameValue")},
                        {"bind symbol", "bind string"}, Part::Name,
                        [&](std::optional<DeviceType> device) {
                          return attributeOf(device
                                                 ? op.getBindNameValue(*device)
                                                 : op.getBindNameValue());
                        });
  // The device's own name; else the one for `*`, unless another clause names
  // the device; else the default one.
  if constexpr (requires {
                  op.getEffectiveBindName(DeviceType::None);
                  op.getBindNameValue();
                })
    if (defectsOf(test.subject.source, test.intent).empty())
      for (StringRef keyword :
           test.subject.session->grammar.rules->concreteDevices) {
        DeviceType device = deviceNamed(keyword);
        bool isNamed =
            llvm::any_of(test.intent.clauses, [&](const Clause &clause) {
              return clause.hasKeyword(keyword) || clause.argumentsFor(keyword);
            });
        Attribute expected;
        for (DeviceType each : {DeviceType::None, DeviceType::Star, device})
          if (Attribute name = attributeOf(op.getBindNameValue(each));
              name && !(each == DeviceType::Star && isNamed))
            expected = name;
        test.expect({"getEffectiveBindName", codeFor("getEffectiveBindName"),
                     cppFor(device)},
                    expected, [&] {
                      return attributeOf(op.getEffectiveBindName(device));
                    });
      }
}

static void callCaptureGetters(AccessorTest &test, auto op) {
  auto expectChild = [&](StringRef method, StringRef name, auto get) {
    Operation *child = nullptr;
    for (Operation &inner : llvm::reverse(op.getRegion().front()))
      if (inner.getName().getStringRef() == name)
        child = &inner;
    test.expect({method, ("bool(op." + method + "())").str()}, child != nullptr,
                [&] {
                  Operation *got = get();
                  return got == child ? got != nullptr : !child;
                });
  };
  if constexpr (requires { op.getAtomicReadOp(); })
    expectChild("getAtomicReadOp", "acc.atomic.read",
                [&] { return op.getAtomicReadOp(); });
  if constexpr (requires { op.getAtomicWriteOp(); })
    expectChild("getAtomicWriteOp", "acc.atomic.write",
                [&] { return op.getAtomicWriteOp(); });
  if constexpr (requires { op.getAtomicUpdateOp(); })
    expectChild("getAtomicUpdateOp", "acc.atomic.update",
                [&] { return op.getAtomicUpdateOp(); });
}

void callAccAccessors(AccessorTest &test) {
  const Op &intent = test.intent;
  TypeSwitch<Operation *>(test.op)
      .Case<ACC_DATA_CLAUSE_OPS, ACC_COMPUTE_LOOP_AND_DATA_CONSTRUCT_OPS,
            acc::RoutineOp>([&](auto op) { callSharedGetters(test, op); });
  ifOp<acc::MapInfoOp>(test.op, [&](auto op) { callSharedGetters(test, op); });
  callCodegenAccessors(test);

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
      .Case<acc::AtomicUpdateOp>([&](auto op) {
        if constexpr (requires { op.getFirstOp(); })
          test.expect({"getFirstOp",
                       "op.getFirstOp() == &op.getRegion().front().front()"},
                      true, [&] {
                        return op.getFirstOp() ==
                               &op.getRegion().front().front();
                      });
      })
      .Case<acc::CopyinOp>([&](auto op) {
        EXPECT(isCopyinReadonly,
               isClause("acc_copyin_readonly") || isModified("readonly"));
      })
      .Case<acc::CacheOp>([&](auto op) {
        EXPECT(isCacheReadonly,
               isClause("acc_cache_readonly") || isModified("readonly"));
      })
      .Case<acc::CreateOp>([&](auto op) {
        EXPECT(isCreateZero, isClause("acc_create_zero") ||
                                 isClause("acc_copyout_zero") ||
                                 isModified("zero"));
      })
      .Case<acc::CopyoutOp>([&](auto op) {
        EXPECT(isCopyoutZero,
               isClause("acc_copyout_zero") || isModified("zero"));
      })
      .Case<acc::UpdateHostOp>(
          [&](auto op) { EXPECT(isSelf, isClause("acc_update_self")); });
}

} // namespace accfuzz
