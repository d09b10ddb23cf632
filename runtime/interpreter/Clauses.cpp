#include "runtime/interpreter/Clauses.h"

#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "runtime/interpreter/Stop.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace accfuzz::interpreter {
namespace {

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

  Selector(Operation *op, Device chosen) {
    static constexpr std::array types = {
        acc::DeviceType::Nvidia, acc::DeviceType::Radeon,
        acc::DeviceType::Multicore, acc::DeviceType::Host};
    device = types[static_cast<size_t>(chosen)];
    NamedAttrList attributes;
    op->getName().populateInherentAttrs(op, attributes);
    for (NamedAttribute attribute : attributes)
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

  /// Without `segments`, each device type has one operand.
  Selected select(ArrayAttr keywordOnly, ValueRange operands, ArrayAttr types,
                  DenseI32ArrayAttr segments = {}) const {
    SmallVector<int32_t> sizes(sizeOf(types), 1);
    if (segments)
      sizes.assign(segments.asArrayRef().begin(), segments.asArrayRef().end());
    int64_t total = 0;
    for (int32_t size : sizes)
      total += size;
    if (sizes.size() != sizeOf(types) ||
        total != static_cast<int64_t>(operands.size()) ||
        llvm::any_of(sizes, [](int32_t size) { return size <= 0; }))
      unsupported("operands do not match their device types");

    Choice bare = choose(keywordOnly);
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

  /// The element of `values` that runs parallel to the chosen device type.
  std::pair<Attribute, unsigned> selectAttribute(ArrayAttr values,
                                                 ArrayAttr types) const {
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

  acc::DeviceType device;
  bool named = false;
};

} // namespace

static Clause plainClause(bool keyword, ValueRange arguments) {
  return {keyword || !arguments.empty(), Values(arguments)};
}

static Clause plainClause(bool keyword, Value argument) {
  return argument ? Clause{true, {argument}} : Clause{.present = keyword};
}

template <typename Op>
static void readQueues(Op op, const Selector &selector, Clauses &clauses) {
  if constexpr (requires { op.getAsyncOnlyAttr(); })
    clauses.async = selector
                        .select(op.getAsyncOnlyAttr(), op.getAsyncOperands(),
                                op.getAsyncOperandsDeviceTypeAttr())
                        .clause;
  if constexpr (requires { op.getWaitOnlyAttr(); }) {
    Selector::Selected wait = selector.select(
        op.getWaitOnlyAttr(), op.getWaitOperands(),
        op.getWaitOperandsDeviceTypeAttr(), op.getWaitOperandsSegmentsAttr());
    clauses.wait = wait.clause;
    ArrayAttr hasNumber = op.getHasWaitDevnumAttr();
    Values &queues = clauses.wait.arguments;
    if (!queues.empty() && wait.group < Selector::sizeOf(hasNumber) &&
        cast<BoolAttr>(hasNumber[wait.group]).getValue()) {
      clauses.deviceNumber = queues.front();
      queues.erase(queues.begin());
    }
  }
  if constexpr (requires { op.getAsyncOperand(); }) {
    clauses.async = plainClause(op.getAsync(), op.getAsyncOperand());
    clauses.deviceNumber = op.getWaitDevnum();
    if constexpr (std::is_same_v<Op, acc::WaitOp>)
      clauses.wait = plainClause(true, ValueRange(op.getWaitOperands()));
    else
      clauses.wait =
          plainClause(op.getWait(), ValueRange(op.getWaitOperands()));
  }
}

static void readLevels(acc::LoopOp op, const Selector &selector,
                       Clauses &clauses) {
  unsigned modeRank = 0;
  for (auto [mode, types] :
       {std::pair(Clauses::Mode::Seq, op.getSeqAttr()),
        std::pair(Clauses::Mode::Auto, op.getAuto_Attr()),
        std::pair(Clauses::Mode::Independent, op.getIndependentAttr())})
    if (unsigned rank = selector.choose(types).rank; rank > modeRank) {
      modeRank = rank;
      clauses.mode = mode;
    }

  auto gang = selector.select(op.getGangAttr(), op.getGangOperands(),
                              op.getGangOperandsDeviceTypeAttr(),
                              op.getGangOperandsSegmentsAttr());
  auto worker = selector.select(op.getWorkerAttr(), op.getWorkerNumOperands(),
                                op.getWorkerNumOperandsDeviceTypeAttr());
  auto vector = selector.select(op.getVectorAttr(), op.getVectorOperands(),
                                op.getVectorOperandsDeviceTypeAttr());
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
    Attribute kind = op.getGangOperandsArgTypeAttr()[gang.first + index];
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

static void readLoop(acc::LoopOp op, const Selector &selector,
                     Clauses &clauses) {
  clauses.lower = Values(op.getLowerbound());
  clauses.upper = Values(op.getUpperbound());
  clauses.step = Values(op.getStep());
  if (DenseBoolArrayAttr inclusive = op.getInclusiveUpperboundAttr())
    llvm::append_range(clauses.inclusive, inclusive.asArrayRef());
  clauses.inclusive.resize(clauses.step.size());
  clauses.tile =
      selector
          .select({}, op.getTileOperands(), op.getTileOperandsDeviceTypeAttr(),
                  op.getTileOperandsSegmentsAttr())
          .clause;
  if (Attribute count = selector
                            .selectAttribute(op.getCollapseAttr(),
                                             op.getCollapseDeviceTypeAttr())
                            .first)
    clauses.collapse = cast<IntegerAttr>(count).getInt();
  readLevels(op, selector, clauses);
}

static void readBind(acc::RoutineOp op, const Selector &selector,
                     Clauses &clauses) {
  auto [symbol, symbolRank] = selector.selectAttribute(
      op.getBindIdNameAttr(), op.getBindIdNameDeviceTypeAttr());
  auto [string, stringRank] = selector.selectAttribute(
      op.getBindStrNameAttr(), op.getBindStrNameDeviceTypeAttr());
  if (symbolRank != 0 && symbolRank == stringRank)
    unsupported("a routine is bound twice for one device type");
  if (symbolRank > stringRank)
    clauses.bindName = cast<SymbolRefAttr>(symbol).getLeafReference();
  else if (string)
    clauses.bindName = cast<StringAttr>(string);
}

template <typename Op>
static void readDataAction(Op op, Clauses &clauses) {
  using Modifier = acc::DataClauseModifier;
  auto has = [&](Modifier modifier) {
    return acc::bitEnumContainsAny(op.getModifiers(), modifier);
  };
  if (has(Modifier::capture))
    unsupported("the capture modifier");
  clauses.bounds = Values(op.getBounds());
  clauses.implicit = op.getImplicit();
  clauses.zero = has(Modifier::zero) ||
                 op.getDataClause() == acc::DataClause::acc_create_zero ||
                 op.getDataClause() == acc::DataClause::acc_copyout_zero;
  clauses.alwaysIn = has(Modifier::alwaysin);
  clauses.alwaysOut = has(Modifier::alwaysout);
}

template <typename Op>
static void read(Op op, const Selector &selector, Clauses &clauses) {
  readQueues(op, selector, clauses);
  if constexpr (requires { op.getIfCond(); })
    clauses.ifCondition = op.getIfCond();
  if constexpr (requires { op.getDataClauseOperands(); })
    clauses.data = Values(op.getDataClauseOperands());
  if constexpr (requires { op.getPrivateOperands(); }) {
    clauses.privates = Values(op.getPrivateOperands());
    clauses.firstprivates = Values(op.getFirstprivateOperands());
    clauses.reductions = Values(op.getReductionOperands());
    clauses.combined = static_cast<bool>(op.getCombinedAttr());
  }
  if constexpr (requires { op.getSelfCond(); })
    clauses.self = plainClause(op.getSelfAttr(), op.getSelfCond());
  if constexpr (requires { op.getDefaultAttrAttr(); })
    if (auto value = op.getDefaultAttr())
      clauses.defaultData = value == acc::ClauseDefaultValue::None
                                ? Clauses::Default::None
                                : Clauses::Default::Present;
  if constexpr (requires { op.getNumGangsSegmentsAttr(); }) {
    clauses.numGangs =
        selector
            .select({}, op.getNumGangs(), op.getNumGangsDeviceTypeAttr(),
                    op.getNumGangsSegmentsAttr())
            .clause;
    clauses.numWorkers =
        selector
            .select({}, op.getNumWorkers(), op.getNumWorkersDeviceTypeAttr())
            .clause;
    clauses.vectorLength = selector
                               .select({}, op.getVectorLength(),
                                       op.getVectorLengthDeviceTypeAttr())
                               .clause;
  }
  if constexpr (requires { op.getFinalize(); })
    clauses.finalize = op.getFinalize();
  if constexpr (requires { op.getIfPresent(); })
    clauses.ifPresent = op.getIfPresent();
  if constexpr (requires { op.getModifiers(); })
    readDataAction(op, clauses);
  if constexpr (std::is_same_v<Op, acc::LoopOp>)
    readLoop(op, selector, clauses);
  if constexpr (std::is_same_v<Op, acc::RoutineOp>)
    readBind(op, selector, clauses);
  if constexpr (requires { op.getDeviceNum(); })
    clauses.deviceNumber = op.getDeviceNum();
  if constexpr (std::is_same_v<Op, acc::SetOp>)
    clauses.async = plainClause(false, op.getDefaultAsync());
}

Clauses readClauses(Operation *op, Device device) {
  Selector selector(op, device);
  Clauses clauses;
  llvm::TypeSwitch<Operation *>(op)
      .Case<acc::ParallelOp, acc::SerialOp, acc::KernelsOp, acc::LoopOp,
            acc::DataOp, acc::EnterDataOp, acc::ExitDataOp, acc::UpdateOp,
            acc::HostDataOp, acc::KernelEnvironmentOp, acc::DeclareOp,
            acc::DeclareEnterOp, acc::DeclareExitOp, acc::WaitOp, acc::InitOp,
            acc::ShutdownOp, acc::SetOp, acc::RoutineOp, acc::AtomicReadOp,
            acc::AtomicWriteOp, acc::AtomicUpdateOp, acc::AtomicCaptureOp,
            ACC_DATA_ENTRY_OPS, ACC_DATA_EXIT_OPS>(
          [&](auto typed) { read(typed, selector, clauses); });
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
