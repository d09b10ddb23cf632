/// Generates valid cases from a grammar.

#ifndef ACCFUZZ_GENERATORS_GENERATOR_H
#define ACCFUZZ_GENERATORS_GENERATOR_H

#include "generators/Choices.h"
#include "generators/case/Case.h"

namespace accfuzz {

/// One statement for each record of `choices`, inside a function `@f`.
Case generateCase(const Grammar &grammar, Choices choices);

/// The case that `accfuzz generate` gives for a seed.
Case generateCase(const Grammar &grammar, uint64_t seed);

/// An op under construction. The generator keeps what a rule has decided.
struct Draft {
  Op op;
  /// Empty until decided.
  std::optional<std::vector<std::string>> resultTypes = {};
  /// Whether its regions may take further statements from the input.
  bool isStatement = false;
  llvm::SmallVector<llvm::StringRef> decided = {};
  /// A chain of ops to nest in its first region, outermost first.
  llvm::SmallVector<const OpSpec *, 2> descendants = {};

  void setGroup(llvm::StringRef name, Values values);
  /// Empty text decides that the property is absent. Like `setGroup`, does
  /// nothing if the op has no such member.
  void setProperty(llvm::StringRef name, std::string text);
  /// The same for an enum property.
  void setKeyword(llvm::StringRef name, llvm::StringRef keyword);
  bool isDecided(llvm::StringRef name) const;
};

std::string referenceTo(const Op &symbol);
/// A rule for an op that must have one of two operands.
OpRule needsEither(llvm::StringRef opName, llvm::StringRef one,
                   llvm::StringRef other);

/// The builder that rules use. Ops are appended to the block being filled.
class Generator {
public:
  Generator(const Grammar &grammar, Choices input);
  Case run();

  /// An op that the grammar lacks has no members, and makes the case invalid.
  Draft draft(llvm::StringRef opName) const;
  /// Completes the draft, and appends it after the ops that it depends on.
  const Op &emit(Draft draft, Choices &choices);
  /// Appends an op as it is.
  const Op &append(Op op);

  /// A value in scope, old or new.
  ValueId valueOf(const std::string &type, Choices &choices);
  Values valuesOf(llvm::ArrayRef<std::string> types, Choices &choices);
  /// Like `valueOf`, but never one that exists already.
  ValueId freshValue(const std::string &type, Choices &choices);
  /// A value that the draft's operand group accepts.
  ValueId valueFor(const Draft &draft, llvm::StringRef group, Choices &choices);
  /// A type for an operand or result group, counted in that order, that keeps
  /// the op's type relations with the groups already typed. `resultTypes` has
  /// an entry for each result group so far.
  std::string typeFor(const Draft &draft, unsigned group, Choices &choices,
                      llvm::ArrayRef<std::string> resultTypes = {}) const;
  /// Null for a block argument.
  const Op *definingOp(ValueId value) const;
  /// A symbol op of this kind, old or new, for which `fits` holds. `decide`
  /// sees the draft of a new one.
  const Op &symbol(llvm::StringRef opName, Choices &choices,
                   llvm::function_ref<bool(const Op &)> fits = nullptr,
                   llvm::function_ref<void(Draft &)> decide = nullptr);

  /// Gives `region` of `owner` one block, which `fill` appends to.
  void addBlock(Op &owner, unsigned region,
                llvm::ArrayRef<std::string> argumentTypes,
                llvm::function_ref<void(llvm::ArrayRef<ValueId>)> fill);
  /// Fills a region with statements, perhaps in several blocks, and ends it
  /// with the op's terminator.
  void fillRegion(Draft &owner, unsigned region,
                  llvm::ArrayRef<std::string> argumentTypes,
                  llvm::ArrayRef<std::string> yieldTypes, Choices &choices);
  /// Appends `terminator`, with one operand of each type.
  void terminate(llvm::StringRef terminator,
                 llvm::ArrayRef<std::string> yieldTypes, Choices &choices);

  const Grammar &grammar;
  Case result;

private:
  struct Scope {
    Block *block = nullptr;
    /// The function's entry block, which takes new arguments; null inside an
    /// op that is isolated from it.
    Block *entry = nullptr;
    llvm::SmallVector<ValueId, 16> visible;
    llvm::SmallVector<llvm::StringRef, 8> ancestors;
  };

  void statement();
  bool tryStatement(const OpSpec &spec, Choices &record);
  void emitJump(const OpSpec &spec, Choices &choices);
  bool fitsHere(const OpSpec &spec) const;
  void enter(const Op &owner, Block &block);
  void branch(unsigned from, Region &region, Choices &choices);
  void fillClause(Draft &draft, Clause &clause, Choices choices);
  void fillMembers(Draft &draft, Choices &choices);
  void fillOperands(Draft &draft, Choices &choices);
  void fillAttributes(Draft &draft, Choices &choices);
  void fillResults(Draft &draft, Choices choices);
  void decorate(Op &op, Choices choices);

  Choices input;
  Scope scope;
  std::vector<const Op *> definingOps;
  unsigned statementsLeft = 64;
  unsigned symbolCount = 0;
  bool hasRiskyOp = false;
};

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_GENERATOR_H
