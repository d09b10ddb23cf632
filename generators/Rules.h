/// Hand-written knowledge about a dialect: only what ODS cannot say.

#ifndef ACCFUZZ_GENERATORS_RULES_H
#define ACCFUZZ_GENERATORS_RULES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <functional>
#include <string>
#include <vector>

namespace accfuzz {

class Choices;
class Generator;
class Speller;
struct Case;
struct Draft;
struct FormatElement;
struct Op;
struct OpSpec;

/// What a rule takes for granted. A rule whose needs a grammar does not meet is
/// dropped with a note. Each need is one of these, or several joined by `|`:
///
///   acc.yield                  an op
///   var                        an operand, result, attribute or region
///   clause gang                a clause
///   dataClause=acc_copy        a keyword of an enum attribute
///   acc.copyin:var             any of the last three, on another op
///
/// One that starts with `?` is met by some versions only, and gives no note.
using Needs = std::vector<std::string>;

/// A clause that may differ by device type, stored as parallel arrays. The rule
/// applies to each op that has all the members it names.
struct ClauseRule {
  llvm::StringRef name;
  /// The device types for which the bare keyword is given.
  llvm::StringRef keywordOnly;
  /// The clause's arguments: an operand group, or else an array attribute.
  llvm::StringRef operands, values;
  /// One device type for each argument, or for each segment if there are any.
  llvm::StringRef deviceTypes;
  /// How many operands each device type has.
  llvm::StringRef segments;
  /// What each operand is, such as a gang's `num`, `dim` or `static`.
  llvm::StringRef argumentKinds;
  /// For each segment, whether it starts with a device number.
  llvm::StringRef devnum;

  llvm::SmallVector<llvm::StringRef> members() const;
  /// What `member` is to this clause, in words; empty if it is no member.
  llvm::StringRef roleOf(llvm::StringRef member) const;
};

/// How to make some ops valid. Several rules may name one op; all apply.
struct OpRule {
  using Hook = std::function<void(Generator &, Draft &, Choices &)>;

  std::vector<llvm::StringRef> ops;
  /// Checked for each of the ops, which keep or lose the rule one by one.
  Needs needs = {};
  /// Belongs at the top of the module, although it is no `Symbol`.
  bool topLevel = false;
  /// Must not be anywhere inside these.
  std::vector<llvm::StringRef> notInside;
  /// Must be somewhere inside this.
  llvm::StringRef inside;
  llvm::StringRef terminator;
  /// Decides members before the generator fills in the others.
  Hook prepare;
  /// Corrects what the generator filled in.
  Hook adjust;
  /// Fills the regions.
  Hook regions;
  /// Emits what must come after the op.
  std::function<void(Generator &, const Op &, Choices &)> follow;
  /// Names what is malformed about an op, beyond its clauses, or nothing.
  std::function<llvm::StringRef(const Case &, const Op &)> defect;
  /// Removes that defect.
  std::function<void(Case &, Op &)> repair;
};

/// How to spell a `custom<name>(…)`; or, up to its attributes, the op `name`,
/// whose parser is written by hand.
struct DirectiveRule {
  llvm::StringRef name;
  void (*spell)(Speller &, const FormatElement &);
  /// Keywords that the directive reads itself, to locate a parse error.
  std::vector<llvm::StringRef> keywords = {};
  /// Whether `spell` supports this use of the directive; null for any.
  bool (*fits)(const OpSpec &, const FormatElement &) = nullptr;
};

/// A precondition of one part of a rule, such as a row of a table. Hooks ask
/// `Grammar::holds` before they use that part.
struct Premise {
  /// For the note, such as "the pairing of acc.copyin and acc.delete".
  std::string subject;
  Needs needs = {};
};

/// An interface that the dialect attaches to another dialect's type.
struct TypeInterfaceRule {
  llvm::StringRef interface, implementer;
};

/// Makes an attribute whose parser is written by hand.
struct AttributeRule {
  llvm::StringRef mnemonic;
  /// What follows the mnemonic.
  std::string (*generate)(Choices &);
};

/// What a property means when it is absent, or in a version that lacks it.
struct DefaultRule {
  llvm::StringRef property;
  /// The attribute, its keyword, or each element of an array.
  llvm::StringRef text;
};

struct Rules {
  /// The C++ class of the device type attribute.
  llvm::StringRef deviceTypeClass;
  /// Device types that no verifier has a reason to tell apart.
  std::vector<llvm::StringRef> concreteDevices;
  std::vector<TypeInterfaceRule> typeInterfaces;
  /// Where two fit an op, the earlier one gets the members.
  std::vector<ClauseRule> clauses;
  std::vector<OpRule> ops;
  std::vector<DirectiveRule> directives;
  std::vector<const Premise *> premises;
  std::vector<DefaultRule> defaults;
  std::vector<AttributeRule> attributes;
  /// Ops that some versions lack. Their rules are dropped with no note.
  std::vector<llvm::StringRef> optionalOps;

  const DirectiveRule *directive(llvm::StringRef name) const;
  /// Whether a property with this text means the same as none.
  bool isDefault(llvm::StringRef property, llvm::StringRef text) const;
};

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_RULES_H
