/// IR to plain data. The IR need not be valid.

#include "compilers/Session.h"
#include "generators/case/Clauses.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"
#include "runtime/OperandGroups.h"

using namespace mlir;

namespace accfuzz {

ArrayRef<NamedAttribute> propertiesOf(Operation *op) {
  if (auto dictionary =
          dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()))
    return dictionary.getValue();
  return {};
}

namespace {

struct Lifter {
  Session &session;
  Subject &subject;
  bool withLocations;
  DenseMap<Value, ValueId> ids = DenseMap<Value, ValueId>();

  ValueId idOf(Value value) {
    auto [entry, isNew] = ids.try_emplace(value, subject.values.size());
    if (isNew) {
      subject.source.addValue(session.textOf(value.getType()));
      subject.values.push_back(value.getAsOpaquePointer());
    }
    return entry->second;
  }

  Values idsOf(ValueRange values) {
    Values result;
    for (Value value : values)
      result.push_back(idOf(value));
    return result;
  }

  std::string locationOf(Location location) {
    if (!withLocations || isa<UnknownLoc>(location))
      return {};
    StringRef text = session.textOf(Attribute(LocationAttr(location)));
    return text.drop_front(4).drop_back().str();
  }

  void liftRegion(mlir::Region &region, Region &into) {
    DenseMap<mlir::Block *, unsigned> indices;
    for (mlir::Block &block : region)
      indices.try_emplace(&block, indices.size());
    into.resize(indices.size());
    for (auto [block, lifted] : llvm::zip(region, into)) {
      lifted.arguments = idsOf(block.getArguments());
      for (auto [id, argument] :
           llvm::zip(lifted.arguments, block.getArguments()))
        subject.source.values[id].location = locationOf(argument.getLoc());
      for (Operation &op : block) {
        Op &child = lifted.ops.emplace_back();
        subject.ops.emplace_back(&child, &op);
        liftOp(&op, child);
        for (mlir::Block *successor : op.getSuccessors())
          child.successors.push_back(indices.lookup(successor));
      }
    }
  }

  void liftOp(Operation *op, Op &into) {
    const OpSpec *spec = session.grammar.op(op->getName().getStringRef());
    std::optional<SmallVector<ValueRange, 3>> groups;
    if (spec && spec->regions.size() == op->getNumRegions())
      groups = operandGroups(op, *spec);
    if (groups) {
      into = Op::blank(*spec);
      for (auto [group, values] : llvm::zip(*groups, into.operands))
        values = idsOf(group);
    } else {
      into.name = op->getName().getStringRef();
      into.operands = {idsOf(op->getOperands())};
      into.regions.resize(op->getNumRegions());
    }
    into.results = idsOf(op->getResults());
    into.location = locationOf(op->getLoc());
    for (NamedAttribute property : propertiesOf(op))
      if (!groups || property.getName() != "operandSegmentSizes")
        into.properties.push_back(
            {property.getName().str(), session.textOf(property.getValue())});
    for (NamedAttribute attribute : op->getRawDictionaryAttrs())
      into.attributes.push_back(
          {attribute.getName().str(), session.textOf(attribute.getValue())});
    decodeClauses(session.grammar, into);
    for (auto [region, blocks] : llvm::zip(op->getRegions(), into.regions))
      liftRegion(region, blocks);
  }
};

} // namespace

Subject Session::lift(OwnedOp module, bool withLocations) {
  Subject subject{.session = this,
                  .source = {.grammar = &grammar},
                  .module = std::move(module)};
  Lifter{*this, subject, withLocations}.liftOp(subject.module.get(),
                                               subject.source.module);
  return subject;
}

} // namespace accfuzz
