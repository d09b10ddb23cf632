/// A module as plain data, with no pointer into a linked dialect. Types,
/// attributes and locations are kept as MLIR spells them.

#ifndef ACCFUZZ_GENERATORS_CASE_CASE_H
#define ACCFUZZ_GENERATORS_CASE_CASE_H

#include "generators/grammar/Grammar.h"
#include <list>

namespace accfuzz {

/// An index into `Case::values`.
using ValueId = unsigned;
using Values = llvm::SmallVector<ValueId, 2>;

/// What a clause says for one device type.
struct ClauseEntry {
  std::string device;
  Values operands = {};
  /// The enum keyword for each operand, where the clause has argument kinds.
  std::vector<std::string> kinds = {};
  /// The argument, where it is an attribute.
  std::string value = {};
  bool devnum = false;

  bool isKeywordOnly() const { return operands.empty() && value.empty(); }
  bool operator==(const ClauseEntry &) const = default;
};

/// What a clause's parallel arrays mean.
struct Clause {
  const ClauseRule *rule;
  std::vector<ClauseEntry> entries = {};
  /// Why the arrays are malformed, if they are. Only the keyword-only entries
  /// are known then.
  llvm::StringRef defect = {};

  bool hasKeyword(llvm::StringRef device) const;
  /// The entry that has arguments for `device`, or null.
  const ClauseEntry *argumentsFor(llvm::StringRef device) const;
  /// Whether some device type has two entries, so that a getter has no one
  /// right answer.
  bool isAmbiguous() const;
};

struct NamedAttr {
  std::string name, text;

  bool operator==(const NamedAttr &) const = default;
};

struct Op;

struct Block {
  Values arguments;
  std::list<Op> ops;
};

using Region = std::vector<Block>;

struct Op {
  std::string name;
  /// Null outside the grammar; such an op has one operand group.
  const OpSpec *spec = nullptr;
  std::vector<Values> operands;
  Values results;
  /// `operandSegmentSizes` is here only if the groups do not imply it.
  std::vector<NamedAttr> properties;
  /// The discardable attributes.
  std::vector<NamedAttr> attributes;
  std::vector<Region> regions;
  /// Indices of blocks in the enclosing region.
  std::vector<unsigned> successors;
  /// Empty for an unknown location.
  std::string location;
  /// One for each of `spec->clauses`.
  std::vector<Clause> clauses;

  /// An op with nothing in its groups, regions and clauses.
  static Op blank(const OpSpec &spec);

  /// Empty if the op has no such group.
  llvm::ArrayRef<ValueId> group(llvm::StringRef groupName) const;
  /// Does nothing if the op has no such group.
  void setGroup(llvm::StringRef groupName, Values values);
  /// Empty if absent.
  llvm::StringRef property(llvm::StringRef propertyName) const;
  /// Empty text removes the property.
  void setProperty(llvm::StringRef propertyName, std::string text);
  const Clause *clause(llvm::StringRef clauseName) const;
  Clause *clause(llvm::StringRef clauseName);
  /// The `operandSegmentSizes` that the groups imply; empty if the op needs
  /// none or states its own.
  llvm::SmallVector<int32_t, 12> impliedSegments() const;

  /// Visits this op and all inside it, parents first.
  void walk(llvm::function_ref<void(Op &)> visit);
  void walkConst(llvm::function_ref<void(const Op &)> visit) const;
};

struct ValueInfo {
  std::string type;
  /// Of a block argument.
  std::string location = {};
};

struct Case {
  const Grammar *grammar = nullptr;
  std::vector<ValueInfo> values;
  /// A `builtin.module`.
  Op module;

  ValueId addValue(std::string type);
  const std::string &typeOf(ValueId value) const { return values[value].type; }
  std::vector<std::string> typesOf(llvm::ArrayRef<ValueId> list) const;
  /// Every op, parents first.
  std::vector<Op *> ops();
  /// Makes a function's type agree with its entry block.
  void retypeFunction(Op &function) const;
};

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_CASE_CASE_H
