#include "runtime/interpreter/Clauses.h"

#include "generators/acc/AccRules.h"
#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "runtime/OperandGroups.h"
#include "runtime/interpreter/Stop.h"

using namespace mlir;

namespace accfuzz::interpreter {
namespace {

/// An op's members, by their names in the grammar. One that the op does not
/// have is empty.
struct Members {
  Operation *op;
  const OpSpec &spec;
  SmallVector<ValueRange, 3> groups;
  NamedAttrList attributes;

  ValueRange group(StringRef name) const {
    std::optional<unsigned> index = spec.operandIndex(name);
    return index ? groups[*index] : ValueRange();
  }
  Value operand(StringRef name) const {
    return group(name).empty() ? Value() : group(name).front();
  }
  template <typename T = ArrayAttr>
  T get(StringRef name) const {
    return dyn_cast_if_present<T>(attributes.get(name));
  }
  bool hasUnit(StringRef name) const { return get<UnitAttr>(name) != nullptr; }
};

/// Picks, for each clause, the entry for the device; else the one for `*`, if
/// the op never names the device; else the default one.
class Selector {
public:
  /// An entry of a device type list. A higher rank is more specific, and rank
  /// 0 means that none applies.
  struct Choice {
    unsigned rank = 0;
    size_t index = 0;
  };

  Selector(const Members &op, Device chosen) : op(op) {
    static constexpr std::array types = {
        acc::DeviceType::Nvidia, acc::DeviceType::Radeon,
        acc::DeviceType::Multicore, acc::DeviceType::Host};
    device = types[static_cast<size_t>(chosen)];
    for (NamedAttribute attribute : op.attributes)
      if (auto list = dyn_cast<ArrayAttr>(attribute.getValue()))
        for (Attribute element : list)
          if (auto type = dyn_cast<acc::DeviceTypeAttr>(element)) {
            named |= type.getValue() == device;
            if (type.getValue() == acc::DeviceType::Default)
              unsupported("device_type(default)");
          }
  }

  Choice choose(ArrayAttr types) const {
    Choice best;
    for (size_t index = 0; index < sizeOf(types); ++index) {
      unsigned rank =
          rankOf(cast<acc::DeviceTypeAttr>(types[index]).getValue());
      if (rank != 0 && rank == best.rank)
        unsupported("a clause is given twice for one device type");
      if (rank > best.rank)
        best = {rank, index};
    }
    return best;
  }

  struct Selected {
    Clause clause;
    unsigned rank = 0;
    /// Where the arguments are: their group, and their first operand.
    size_t group = 0;
    size_t first = 0;
  };

  /// The clause of that name, which is absent if the op cannot have it.
  Selected select(StringRef name) const {
    const ClauseRule *rule = op.spec.clause(name);
    if (!rule)
      return {};
    ValueRange operands = op.group(rule->operands);
    ArrayAttr types = op.get(rule->deviceTypes);
    SmallVector<int32_t> sizes(sizeOf(types), 1);
    if (auto segments = op.get<DenseI32ArrayAttr>(rule->segments))
      sizes.assign(segments.asArrayRef().begin(), segments.asArrayRef().end());
    int64_t total = 0;
    for (int32_t size : sizes)
      total += size;
    if (sizes.size() != sizeOf(types) ||
        total != static_cast<int64_t>(operands.size()) ||
        llvm::any_of(sizes, [](int32_t size) { return size <= 0; }))
      unsupported("operands do not match their device types");

    Choice bare = choose(op.get(rule->keywordOnly));
    Choice full = choose(types);
    if (bare.rank != 0 && bare.rank == full.rank)
      unsupported("a clause is given twice for one device type");
    if (full.rank <= bare.rank)
      return {{.present = bare.rank != 0}, bare.rank};
    size_t first = 0;
    for (size_t group = 0; group < full.index; ++group)
      first += sizes[group];
    return {{true, Values(operands.slice(first, sizes[full.index])),
             full.rank == starRank},
            full.rank,
            full.index,
            first};
  }

  /// The same for a clause whose argument is an attribute, with its rank.
  std::pair<Attribute, unsigned> selectAttribute(StringRef name) const {
    const ClauseRule *rule = op.spec.clause(name);
    if (!rule)
      return {};
    ArrayAttr values = op.get(rule->values), types = op.get(rule->deviceTypes);
    if (sizeOf(values) != sizeOf(types))
      unsupported("values do not match their device types");
    Choice choice = choose(types);
    return {choice.rank ? values[choice.index] : Attribute(), choice.rank};
  }

  static size_t sizeOf(ArrayAttr list) { return list ? list.size() : 0; }

private:
  enum : unsigned { noRank, defaultRank, starRank, namedRank };

  unsigned rankOf(acc::DeviceType type) const {
    if (type == device)
      return namedRank;
    if (type == acc::DeviceType::Star)
      return named ? noRank : starRank;
    return type == acc::DeviceType::None ? defaultRank : noRank;
  }

  const Members &op;
  acc::DeviceType device;
  bool named = false;
};

} // namespace

static Clause plainClause(bool keyword, ValueRange arguments) {
  return {keyword || !arguments.empty(), Values(arguments)};
}

static void readQueues(const Members &op, const Selector &selector,
                       Clauses &clauses) {
  if (!op.spec.clause("async")) {
    clauses.async = plainClause(
        op.hasUnit("async") || op.hasUnit("asyncOnly"),
        op.group(op.spec.memberOf({"asyncOperand", "defaultAsync"})));
    clauses.wait = plainClause(isa<acc::WaitOp>(op.op) || op.hasUnit("wait") ||
                                   op.hasUnit("waitOnly"),
                               op.group("waitOperands"));
    clauses.deviceNumber =
        op.operand(op.spec.memberOf({"waitDevnum", "deviceNum"}));
    return;
  }
  clauses.async = selector.select("async").clause;
  Selector::Selected wait = selector.select("wait");
  clauses.wait = wait.clause;
  Values &queues = clauses.wait.arguments;
  if (queues.empty())
    return;
  ArrayAttr hasNumber = op.get(op.spec.clause("wait")->devnum);
  if (wait.group < Selector::sizeOf(hasNumber) &&
      cast<BoolAttr>(hasNumber[wait.group]).getValue()) {
    clauses.deviceNumber = queues.front();
    queues.erase(queues.begin());
  }
}

static void readLevels(const Members &op, const Selector &selector,
                       Clauses &clauses) {
  unsigned modeRank = 0;
  for (auto [mode, name] :
       {std::pair(Clauses::Mode::Seq, "seq"),
        std::pair(Clauses::Mode::Auto, "auto"),
        std::pair(Clauses::Mode::Independent, "independent")})
    if (unsigned rank = selector.select(name).rank; rank > modeRank) {
      modeRank = rank;
      clauses.mode = mode;
    }

  Selector::Selected gang = selector.select("gang"),
                     worker = selector.select("worker"),
                     vector = selector.select("vector");
  if (clauses.mode == Clauses::Mode::Seq) {
    // A device's own `seq` overrides the default levels.
    if (std::max({gang.rank, worker.rank, vector.rank}) >= modeRank)
      unsupported("seq beside gang, worker or vector");
    return;
  }
  clauses.gang = gang.clause;
  clauses.worker = worker.clause;
  clauses.vector = vector.clause;
  for (auto [index, value] : llvm::enumerate(gang.clause.arguments)) {
    Attribute kind =
        op.get(op.spec.clause("gang")->argumentKinds)[gang.first + index];
    switch (cast<acc::GangArgTypeAttr>(kind).getValue()) {
    case acc::GangArgType::Num:
      clauses.gangNum = value;
      break;
    case acc::GangArgType::Dim:
      clauses.gangDim = value;
      break;
    case acc::GangArgType::Static:
      clauses.gangStatic = value;
      break;
    }
  }
}

static void readLoop(const Members &op, const Selector &selector,
                     Clauses &clauses) {
  clauses.lower = Values(op.group("lowerbound"));
  clauses.upper = Values(op.group("upperbound"));
  clauses.step = Values(op.group("step"));
  if (auto inclusive = op.get<DenseBoolArrayAttr>("inclusiveUpperbound"))
    llvm::append_range(clauses.inclusive, inclusive.asArrayRef());
  clauses.inclusive.resize(clauses.step.size());
  clauses.allTileSizes = Values(op.group("tileOperands"));
  clauses.tile = selector.select("tile").clause;
  if (Attribute count = selector.selectAttribute("collapse").first)
    clauses.collapse = cast<IntegerAttr>(count).getInt();
  readLevels(op, selector, clauses);
}

static void readBind(const Selector &selector, Clauses &clauses) {
  auto [symbol, symbolRank] = selector.selectAttribute("bind symbol");
  auto [string, stringRank] = selector.selectAttribute("bind string");
  if (symbolRank != 0 && symbolRank == stringRank)
    unsupported("a routine is bound twice for one device type");
  if (symbolRank > stringRank)
    clauses.bindName = cast<SymbolRefAttr>(symbol).getLeafReference();
  else if (string)
    clauses.bindName = cast<StringAttr>(string);
}

static void readDataAction(const Members &op, acc::DataClause clause,
                           Clauses &clauses) {
  using Modifier = acc::DataClauseModifier;
  auto modifiers = op.get<acc::DataClauseModifierAttr>("modifiers");
  auto has = [&](Modifier modifier) {
    return modifiers && acc::bitEnumContainsAny(modifiers.getValue(), modifier);
  };
  if (has(Modifier::capture))
    unsupported("the capture modifier");
  clauses.bounds = Values(op.group("bounds"));
  auto implicit = op.get<BoolAttr>("implicit");
  clauses.implicit = implicit && implicit.getValue();
  clauses.zero = has(Modifier::zero) ||
                 clause == acc::DataClause::acc_create_zero ||
                 clause == acc::DataClause::acc_copyout_zero;
  clauses.alwaysIn = has(Modifier::alwaysin);
  clauses.alwaysOut = has(Modifier::alwaysout);
}

Clauses readClauses(Operation *operation, Device device) {
  const OpSpec *spec = accGrammar().op(operation->getName().getStringRef());
  if (!spec)
    return {};
  std::optional<SmallVector<ValueRange, 3>> groups =
      operandGroups(operation, *spec);
  if (!groups)
    unsupported("operands do not match their segments");
  Members op{operation, *spec, std::move(*groups), {}};
  operation->getName().populateInherentAttrs(operation, op.attributes);
  Selector selector(op, device);

  Clauses clauses{.ifCondition = op.operand("ifCond"),
                  .self =
                      plainClause(op.hasUnit("selfAttr"), op.group("selfCond")),
                  .data = Values(op.group("dataClauseOperands")),
                  .privates = Values(op.group("privateOperands")),
                  .firstprivates = Values(op.group("firstprivateOperands")),
                  .reductions = Values(op.group("reductionOperands")),
                  .numGangs = selector.select("num_gangs").clause,
                  .numWorkers = selector.select("num_workers").clause,
                  .vectorLength = selector.select("vector_length").clause,
                  .combined = op.attributes.get("combined") != nullptr,
                  .finalize = op.hasUnit("finalize"),
                  .ifPresent = op.hasUnit("ifPresent")};
  readQueues(op, selector, clauses);
  readBind(selector, clauses);
  if (auto value = op.get<acc::ClauseDefaultValueAttr>("defaultAttr"))
    clauses.defaultData = value.getValue() == acc::ClauseDefaultValue::None
                              ? Clauses::Default::None
                              : Clauses::Default::Present;
  if (auto clause = op.get<acc::DataClauseAttr>("dataClause"))
    readDataAction(op, clause.getValue(), clauses);
  if (isa<acc::LoopOp>(operation))
    readLoop(op, selector, clauses);
  return clauses;
}

SmallVector<StringRef> routineNames(Operation *function) {
  SmallVector<StringRef> names;
  if (auto info = function->getAttrOfType<acc::RoutineInfoAttr>(
          acc::getRoutineInfoAttrName()))
    for (SymbolRefAttr routine : info.getAccRoutines())
      names.push_back(routine.getLeafReference());
  return names;
}

Declared readDeclare(Operation *global) {
  auto declare =
      global->getAttrOfType<acc::DeclareAttr>(acc::getDeclareAttrName());
  if (!declare)
    return Declared::No;
  switch (declare.getDataClause().getValue()) {
  case acc::DataClause::acc_copyin:
  case acc::DataClause::acc_copyin_readonly:
    return Declared::Copied;
  case acc::DataClause::acc_create:
    return Declared::Created;
  default:
    unsupported("this acc.declare clause on a global");
  }
}

} // namespace accfuzz::interpreter
