/// Plain data to IR, without going through text.

#include "compilers/linked/Linked.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;

namespace accfuzz {
namespace {

class IrBuilder {
public:
  IrBuilder(Session &session, const Case &source,
            std::vector<const void *> values)
      : session(session), source(source), values(std::move(values)) {
    this->values.resize(source.values.size());
  }

  /// Null if any part could not be made.
  OwnedOp run(const Op &op) {
    session.diagnostic = {};
    OwnedOp built(buildOp(op, nullptr, {}));
    for (auto [operand, id] : forwardUses) {
      if (values[id])
        operand->set(Value::getFromOpaquePointer(values[id]));
      else
        fail("use of a value that nothing defines");
    }
    return hasFailed ? nullptr : std::move(built);
  }

  Session &session;
  const Case &source;
  std::vector<const void *> values;
  std::vector<std::pair<const Op *, Operation *>> ops;

private:
  void fail(StringRef why) {
    hasFailed = true;
    if (session.diagnostic.message.empty())
      session.diagnostic.message = why;
  }

  Type typeOf(ValueId id) {
    if (Type type = session.type(source.typeOf(id)))
      return type;
    fail("unknown type");
    return NoneType::get(&session.context());
  }

  Location location(const std::string &text) {
    if (!text.empty())
      if (auto parsed = dyn_cast_or_null<LocationAttr>(
              session.attribute("loc(" + text + ")")))
        return parsed;
    return UnknownLoc::get(&session.context());
  }

  void convert(ArrayRef<NamedAttr> attributes, NamedAttrList &into) {
    for (const NamedAttr &attribute : attributes) {
      if (Attribute value = session.attribute(attribute.text))
        into.append(attribute.name, value);
      else
        fail("unknown attribute");
    }
  }

  void setProperties(const Op &op, Operation *built) {
    NamedAttrList properties;
    convert(op.properties, properties);
    if (SmallVector<int32_t, 12> sizes = op.impliedSegments(); !sizes.empty())
      properties.append("operandSegmentSizes",
                        DenseI32ArrayAttr::get(&session.context(), sizes));
    if (!properties.empty() && failed(built->setPropertiesFromAttribute(
                                   properties.getDictionary(&session.context()),
                                   [&] { return emitError(built->getLoc()); })))
      fail("invalid properties");
  }

  void buildRegion(const Region &blocks, mlir::Region &region) {
    SmallVector<mlir::Block *> built;
    for (const Block &block : blocks) {
      built.push_back(&region.emplaceBlock());
      for (ValueId id : block.arguments)
        values[id] =
            built.back()
                ->addArgument(typeOf(id), location(source.values[id].location))
                .getAsOpaquePointer();
    }
    for (auto [block, into] : llvm::zip(blocks, built))
      for (const Op &op : block.ops)
        buildOp(op, into, built);
  }

  Operation *buildOp(const Op &op, mlir::Block *into,
                     ArrayRef<mlir::Block *> siblings) {
    OperationState state(location(op.location), op.name);
    SmallVector<ValueId, 8> operands;
    for (const Values &group : op.operands)
      llvm::append_range(operands, group);
    for (ValueId id : operands)
      state.operands.push_back(
          values[id] ? Value::getFromOpaquePointer(values[id]) : placeholder());
    for (ValueId id : op.results)
      state.types.push_back(typeOf(id));
    for (unsigned successor : op.successors) {
      if (successor < siblings.size())
        state.successors.push_back(siblings[successor]);
      else
        fail("jump to a block that does not exist");
    }
    for (size_t i = 0; i < op.regions.size(); ++i)
      state.addRegion();
    convert(op.attributes, state.attributes);

    Operation *built = Operation::create(state);
    if (into)
      into->push_back(built);
    ops.emplace_back(&op, built);
    setProperties(op, built);
    for (auto [id, operand] : llvm::zip(operands, built->getOpOperands()))
      if (!values[id])
        forwardUses.emplace_back(&operand, id);
    for (auto [id, result] : llvm::zip(op.results, built->getResults()))
      values[id] = result.getAsOpaquePointer();
    for (auto [blocks, region] : llvm::zip(op.regions, built->getRegions()))
      buildRegion(blocks, region);
    return built;
  }

  /// Stands in for a value that is defined further on.
  Value placeholder() {
    if (spare.args_empty())
      spare.addArgument(NoneType::get(&session.context()), location({}));
    return spare.getArgument(0);
  }

  mlir::Block spare;
  SmallVector<std::pair<OpOperand *, ValueId>> forwardUses;
  bool hasFailed = false;
};

} // namespace

Subject LinkedCompiler::build(Session &session, Case source) {
  Subject subject{.session = &session, .source = std::move(source)};
  IrBuilder builder(session, subject.source, {});
  subject.module = builder.run(subject.source.module);
  if (!subject.module)
    return subject;
  // The module itself is left out: it moves when the subject does.
  subject.ops.assign(builder.ops.begin() + 1, builder.ops.end());
  subject.values = std::move(builder.values);
  return subject;
}

OwnedOp Session::buildOp(const Op &op, const Subject &subject) {
  return IrBuilder(*this, subject.source, subject.values).run(op);
}

} // namespace accfuzz
