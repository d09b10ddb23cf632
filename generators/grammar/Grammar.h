/// A dialect's grammar as plain data: what ODS says, bound to the hand-written
/// rules that fit it.

#ifndef ACCFUZZ_GENERATORS_GRAMMAR_GRAMMAR_H
#define ACCFUZZ_GENERATORS_GRAMMAR_GRAMMAR_H

#include "generators/Rules.h"
#include "generators/grammar/Format.h"
#include "generators/grammar/Types.h"
#include "support/portable/Wire.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace accfuzz {

struct EnumSpec {
  struct Enumerant {
    std::string keyword;
    int64_t value = 0;
  };
  std::vector<Enumerant> enumerants;
  /// Empty unless this is a bit enum.
  std::string separator;
};

struct AttrDefinition;

/// The set of attributes that a property or parameter may hold.
struct AttrKind {
  enum Tag {
    Unknown,
    Unit,
    Bool,
    Integer,
    String,
    SymbolName,
    SymbolRef,
    Type,
    Array,
    DenseArray,
    Enum,
    Defined,
    Float,
    AffineMap,
    Dictionary,
    Elements
  };
  Tag tag = Unknown;
  /// Of a number or a dense array's elements. Empty for a C++ integer.
  std::string type;
  /// The C++ class of a `Defined` attribute.
  std::string className;
  const AttrDefinition *definition = nullptr;
  /// For an `Enum`, and for an `Integer` that encodes one.
  EnumSpec enumeration;
  /// One entry, for an `Array`.
  std::vector<AttrKind> element;
  /// Limits on an integer's value, or on an array's length.
  std::optional<int64_t> min, max;
  /// The predicate on a `Type`, and the types that meet it.
  std::string condition;
  TypeConstraint allowed;

  /// Whether it is `Unknown` because any attribute will do.
  bool isAnything() const {
    return className == "Attribute" || className == "TypedAttr";
  }
};

struct AttrSpec {
  std::string name;
  AttrKind kind;
  /// May be left out, perhaps because it has a default.
  bool optional = false;
};

/// An `AttrDef`, or a `TypeDef`.
struct AttrDefinition {
  std::string className, dialect, mnemonic;
  std::vector<AttrSpec> parameters;
  std::string formatText;
  Format format;
  /// Whether C++ checks the parameters.
  bool hasVerifier = false;
  const AttributeRule *rule = nullptr;

  /// Empty unless it wraps an enum.
  llvm::ArrayRef<EnumSpec::Enumerant> enumerants() const;

  /// The whole attribute, given the part that its format describes.
  std::string wrap(llvm::StringRef body) const;
  /// The inverse of `wrap`.
  llvm::StringRef unwrap(llvm::StringRef attribute) const;
};

enum class Arity { One, Optional, Many };

/// A group of operands or results.
struct ValueSpec : TypeConstraint {
  std::string name;
  Arity arity = Arity::One;
  /// The attribute that cuts a variadic of variadics into its parts.
  std::string segments;
  /// The predicate on its types.
  std::string condition;
};

struct RegionSpec {
  std::string name;
  bool singleBlock = false;
  bool mayBeEmpty = false;
  /// Stands for any number of regions. Only the last one can.
  bool isVariadic = false;
};

struct SuccessorSpec {
  std::string name;
  bool isVariadic = false;
};

/// How a trait relates the types of two operand or result groups.
struct TypeRelation {
  enum Kind {
    Same,
    SameElement,
    SameShape,
    /// `to` is the element type of `from`.
    ElementOf,
    /// `to` is `i1`, in the shape of `from`.
    BoolOf
  };
  Kind kind;
  /// Indices into the operands followed by the results.
  unsigned from, to;
};

struct OpSpec {
  std::string name;
  /// With its namespaces.
  std::string className;
  std::vector<ValueSpec> operands, results;
  std::vector<AttrSpec> attributes;
  /// Properties that are not attributes, as generic form spells them.
  std::vector<AttrSpec> nativeProperties;
  std::vector<RegionSpec> regions;
  std::vector<SuccessorSpec> successors;
  std::vector<TypeRelation> relations;
  std::vector<std::string> traits;
  /// The ops that may hold this one; empty for any.
  std::vector<std::string> parents;
  /// What the trait or rule asks for at the end of each region.
  std::string terminator;
  /// The methods that the op's `extraClassDeclaration` declares.
  std::vector<std::string> methods;
  /// Empty when the op's parser and printer are written by hand.
  std::string formatText;
  Format format;
  /// Whether its `attr-dict` refuses the op's own attributes.
  bool hasStrictProperties = false;
  /// The operand groups that one custom directive reads with the first region.
  std::vector<unsigned> groupsOfRegion;
  /// Whether C++ checks more than the members above say.
  bool hasVerifier = false;

  std::vector<const ClauseRule *> clauses;
  std::vector<const OpRule *> rules;
  /// Whether a rule fits each of the format's custom directives.
  bool hasDirectiveRules = true;

  bool hasTrait(llvm::StringRef trait) const;
  bool hasOperandSegments() const;
  /// The generator then falls back on heuristics.
  bool hasNoRules() const { return rules.empty() && clauses.empty(); }
  /// Whether it has a C++ verifier that no rule describes.
  bool mayFailVerifier() const { return hasVerifier && hasNoRules(); }
  std::optional<unsigned> operandIndex(llvm::StringRef group) const;
  const AttrSpec *attribute(llvm::StringRef attributeName) const;
  /// Whether that attribute wraps an enum with this keyword.
  bool hasKeyword(llvm::StringRef attributeName, llvm::StringRef keyword) const;
  /// The first of these operand groups or attributes that it has, or nothing.
  llvm::StringRef memberOf(llvm::ArrayRef<llvm::StringRef> names) const;
  const ClauseRule *clause(llvm::StringRef clauseName) const;
  /// The clause that an operand group or attribute belongs to, or null.
  const ClauseRule *clauseOf(llvm::StringRef member) const;
};

/// One of the dialect's own types.
struct TypeDefinition {
  AttrDefinition syntax;
  /// Its class, base class, traits and interfaces.
  std::vector<std::string> classes;
  /// How the dialect's documentation spells it, if it has no `TypeDef`.
  std::vector<std::string> examples;
};

/// What ODS says of a dialect, with nothing resolved and no rule bound.
struct OdsDescription {
  std::string dialect;
  bool hasRangeLocations = true;
  std::vector<OpSpec> ops;
  std::vector<AttrDefinition> attributes;
  std::vector<TypeDefinition> types;
};

ACCFUZZ_WIRE_FIELDS(EnumSpec::Enumerant, it.keyword, it.value);
ACCFUZZ_WIRE_FIELDS(AttrKind, it.tag, it.type, it.className,
                    it.enumeration.enumerants, it.enumeration.separator,
                    it.element, it.min, it.max, it.condition);
ACCFUZZ_WIRE_FIELDS(AttrSpec, it.name, it.kind, it.optional);
ACCFUZZ_WIRE_FIELDS(AttrDefinition, it.className, it.dialect, it.mnemonic,
                    it.parameters, it.formatText, it.hasVerifier);
ACCFUZZ_WIRE_FIELDS(TypeDefinition, it.syntax, it.classes, it.examples);
ACCFUZZ_WIRE_FIELDS(ValueSpec, it.name, it.arity, it.segments, it.condition);
ACCFUZZ_WIRE_FIELDS(RegionSpec, it.name, it.singleBlock, it.mayBeEmpty,
                    it.isVariadic);
ACCFUZZ_WIRE_FIELDS(SuccessorSpec, it.name, it.isVariadic);
ACCFUZZ_WIRE_FIELDS(OpSpec, it.name, it.className, it.operands, it.results,
                    it.attributes, it.nativeProperties, it.regions,
                    it.successors, it.relations, it.traits, it.parents,
                    it.terminator, it.methods, it.formatText,
                    it.hasStrictProperties, it.hasVerifier);
ACCFUZZ_WIRE_FIELDS(OdsDescription, it.dialect, it.hasRangeLocations, it.ops,
                    it.attributes, it.types);

class Grammar {
public:
  /// Reads what `readOds` wrote. `rules` must outlive the grammar.
  static std::unique_ptr<Grammar> load(std::string_view description,
                                       const Rules &rules);

  const OpSpec *op(llvm::StringRef name) const {
    return opsByName.lookup(name);
  }
  const TypeInfo *type(llvm::StringRef text) const {
    return typesByText.lookup(text);
  }
  const AttrDefinition *attribute(llvm::StringRef mnemonic) const;
  bool holds(const Premise &premise) const;

  std::string dialect;
  const Rules *rules = nullptr;
  std::vector<OpSpec> ops;
  /// The ops that can stand alone, simplest first. An op is listed once more
  /// for each of its clauses, so that rich ops are drawn more often.
  std::vector<const OpSpec *> statements;
  /// The dialect's own attributes, and those of others that it includes.
  std::vector<AttrDefinition> attributes;
  /// The pool that every type is drawn from.
  std::vector<TypeInfo> types;
  /// The attribute that says which device a clause is for, or null.
  const AttrDefinition *deviceType = nullptr;
  /// Its keywords. The first stands for "no device type given".
  std::vector<std::string> devices;
  /// Whether this MLIR reads a location that is a range of lines.
  bool hasRangeLocations = true;
  /// One sentence for each rule that does not fit, and so was dropped.
  std::vector<std::string> notes;

private:
  void resolve(AttrKind &kind) const;
  void bindRules();

  llvm::StringMap<const OpSpec *> opsByName;
  llvm::StringMap<const TypeInfo *> typesByText;
  std::vector<const Premise *> failedPremises;
};

/// The common types, instances of the dialect's own, and extra types for those
/// `conditions` that few of these meet.
std::vector<TypeInfo> makeTypePool(const Grammar &grammar,
                                   llvm::ArrayRef<TypeDefinition> definitions,
                                   llvm::ArrayRef<llvm::StringRef> conditions);

} // namespace accfuzz

#endif // ACCFUZZ_GENERATORS_GRAMMAR_GRAMMAR_H
