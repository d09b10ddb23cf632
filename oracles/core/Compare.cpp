#include "oracles/core/Compare.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"
#include "runtime/OperandGroups.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace accfuzz {

std::string Difference::describe() const {
  auto shown = [](const std::string &text) {
    return text.empty() ? "absent" : text;
  };
  return op + ": " + member + " was " + shown(before) + " and is now " +
         shown(after);
}

static bool isEmptyArray(Attribute attribute) {
  if (auto array = dyn_cast<ArrayAttr>(attribute))
    // Such as a function's `arg_attrs`, with nothing for any argument.
    return llvm::all_of(array, [](Attribute element) {
      auto dictionary = dyn_cast<DictionaryAttr>(element);
      return dictionary && dictionary.empty();
    });
  auto dense = dyn_cast<DenseArrayAttr>(attribute);
  return dense && dense.empty();
}

/// Each parse makes these anew, so equal ones are different objects.
static bool hasIdentity(Attribute attribute) {
  return attribute
      .walk([](Attribute part) {
        return isa<DistinctAttr, DenseResourceElementsAttr>(part)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

namespace {

class Comparer {
public:
  Comparer(Session &session, bool withLocations)
      : session(session), withLocations(withLocations) {}

  std::vector<Difference> run(Operation *before, Operation *after) {
    // A use may come before its definition, so operands wait for a second pass.
    compareOps(before, after);
    for (auto [one, other] : pairs)
      compareOperands(one, other);
    return std::move(differences);
  }

private:
  void differ(Operation *op, StringRef member, std::string before,
              std::string after, bool isEmptyForAbsent = false) {
    // What reads the same, such as a line with and without column 0, is the
    // same.
    if (before == after)
      return;
    const std::string &dialect = session.grammar.dialect;
    bool isForeign = op->getName().getDialectNamespace() != dialect &&
                     !member.starts_with(dialect + ".");
    Difference::Kind kind = isForeign          ? Difference::Foreign
                            : isEmptyForAbsent ? Difference::EmptyForAbsent
                            : before.empty()   ? Difference::Added
                            : after.empty()    ? Difference::Dropped
                                               : Difference::Changed;
    differences.push_back({kind, op, op->getName().getStringRef().str(),
                           member.str(), std::move(before), std::move(after)});
  }

  std::string describe(TypeRange types) {
    return llvm::join(
        llvm::map_range(types, [&](Type type) { return session.textOf(type); }),
        ", ");
  }

  /// Values are numbered as they are defined, the same on both sides.
  std::string describe(ValueRange values) {
    auto name = [&](Value value) {
      auto [entry, isNew] = numbers.try_emplace(value, valueCount);
      valueCount += isNew;
      return "%" + std::to_string(entry->second) + " : " +
             session.textOf(value.getType());
    };
    return llvm::join(llvm::to_vector(llvm::map_range(values, name)), ", ");
  }

  void compareLocations(Operation *op, StringRef member, Location before,
                        Location after) {
    if (withLocations && before != after && !hasIdentity(LocationAttr(before)))
      differ(op, member, session.textOf(Attribute(LocationAttr(before))),
             session.textOf(Attribute(LocationAttr(after))));
  }

  void pairValues(Operation *op, StringRef member, ValueRange before,
                  ValueRange after) {
    if (before.getTypes() != after.getTypes())
      differ(op, member, describe(TypeRange(before)),
             describe(TypeRange(after)));
    for (auto [one, other] : llvm::zip(before, after)) {
      numbers[one] = valueCount;
      numbers[other] = valueCount++;
    }
  }

  void compareAttribute(Operation *op, StringRef name, Attribute before,
                        Attribute after) {
    if (before == after || name == "operandSegmentSizes" ||
        (before && after && hasIdentity(before)))
      return;
    // Custom form has no words for an empty array, and it means nothing.
    if (!after && isEmptyArray(before))
      return;
    if ((!before || !after) &&
        session.grammar.rules->isDefault(
            name, session.textOf(before ? before : after)))
      return;
    size_t earlier = differences.size();
    differ(op, name, before ? session.textOf(before) : "",
           after ? session.textOf(after) : "", !before && isEmptyArray(after));
    if (differences.size() > earlier && before)
      differences.back().storage =
          op->getDiscardableAttr(name) ? Difference::Discardable
          : op->getInherentAttr(name)  ? Difference::Other
                                       : Difference::NativeProperty;
  }

  /// Both lists are sorted by name.
  void compareAttributes(Operation *op, ArrayRef<NamedAttribute> before,
                         ArrayRef<NamedAttribute> after) {
    while (!before.empty() || !after.empty()) {
      StringRef name =
          after.empty() || (!before.empty() && before[0] < after[0])
              ? before[0].getName()
              : after[0].getName();
      auto take = [&](ArrayRef<NamedAttribute> &list) {
        return !list.empty() && list[0].getName() == name
                   ? list.consume_front().getValue()
                   : Attribute();
      };
      Attribute one = take(before);
      compareAttribute(op, name, one, take(after));
    }
  }

  static std::string outline(mlir::Block &block) {
    auto names = llvm::map_range(
        block, [](Operation &op) { return op.getName().getStringRef(); });
    return "{" + llvm::join(names, ", ") + "}";
  }

  void compareRegions(Operation *op, mlir::Region &before,
                      mlir::Region &after) {
    if (size_t one = llvm::range_size(before), other = llvm::range_size(after);
        one != other) {
      differ(op, "the number of blocks", std::to_string(one),
             std::to_string(other));
      isPaired = false;
      return;
    }
    for (auto [one, other] : llvm::zip(before, after)) {
      blocks[&one] = &other;
      pairValues(op, "the block arguments", one.getArguments(),
                 other.getArguments());
      for (auto [a, b] : llvm::zip(one.getArguments(), other.getArguments()))
        compareLocations(op, "a block argument's location", a.getLoc(),
                         b.getLoc());
      if (!std::ranges::equal(one, other, {}, &Operation::getName,
                              &Operation::getName)) {
        differ(op, "the ops in a block", outline(one), outline(other));
        isPaired = false;
        continue;
      }
      for (auto [a, b] : llvm::zip(one, other))
        compareOps(&a, &b);
    }
  }

  void compareOps(Operation *before, Operation *after) {
    pairs.emplace_back(before, after);
    pairValues(before, "the results", before->getResults(),
               after->getResults());
    compareLocations(before, "the location", before->getLoc(), after->getLoc());
    if (!before->getName().compareOpProperties(before->getPropertiesStorage(),
                                               after->getPropertiesStorage()))
      compareAttributes(before, propertiesOf(before), propertiesOf(after));
    if (before->getRawDictionaryAttrs() != after->getRawDictionaryAttrs())
      compareAttributes(before, before->getRawDictionaryAttrs().getValue(),
                        after->getRawDictionaryAttrs().getValue());
    if (before->getNumRegions() != after->getNumRegions())
      differ(before, "the number of regions",
             std::to_string(before->getNumRegions()),
             std::to_string(after->getNumRegions()));
    for (auto [one, other] :
         llvm::zip(before->getRegions(), after->getRegions()))
      compareRegions(before, one, other);
  }

  bool areSame(ValueRange before, ValueRange after) {
    return llvm::equal(before, after, [&](Value one, Value other) {
      auto first = numbers.find(one), second = numbers.find(other);
      if (first == numbers.end() || second == numbers.end())
        return one == other || !isPaired;
      return first->second == second->second;
    });
  }

  void compareOperands(Operation *before, Operation *after) {
    if (!llvm::equal(before->getSuccessors(), after->getSuccessors(),
                     [&](mlir::Block *one, mlir::Block *other) {
                       return blocks.lookup(one) == other;
                     }))
      differ(before, "the successors", "one list", "another");

    const OpSpec *spec = session.grammar.op(before->getName().getStringRef());
    bool isFlatSame = areSame(before->getOperands(), after->getOperands());
    if (isFlatSame && (!spec || before->getName().compareOpProperties(
                                    before->getPropertiesStorage(),
                                    after->getPropertiesStorage())))
      return;
    auto one = spec ? operandGroups(before, *spec) : std::nullopt;
    auto other = spec ? operandGroups(after, *spec) : std::nullopt;
    if (!one || !other)
      return differ(before, "the operands",
                    describe(ValueRange(before->getOperands())),
                    describe(ValueRange(after->getOperands())));
    for (auto [group, a, b] : llvm::zip(spec->operands, *one, *other))
      if (!areSame(a, b))
        differ(before, group.name, describe(a), describe(b));
  }

  Session &session;
  bool withLocations;
  /// False once part of the IR had no counterpart, so some values have none.
  bool isPaired = true;
  SmallVector<std::pair<Operation *, Operation *>, 32> pairs;
  llvm::SmallDenseMap<Value, unsigned, 128> numbers;
  unsigned valueCount = 0;
  llvm::SmallDenseMap<mlir::Block *, mlir::Block *, 16> blocks;
  std::vector<Difference> differences;
};

} // namespace

std::vector<Difference> compare(Session &session, Operation *before,
                                Operation *after, bool withLocations) {
  // A tool's modules are located in whatever batch they went through.
  return Comparer(session, withLocations && session.compiler.isInProcess)
      .run(before, after);
}

} // namespace accfuzz
