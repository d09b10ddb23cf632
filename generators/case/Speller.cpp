#include "generators/case/Speller.h"

#include "generators/case/Clauses.h"
#include "generators/case/Tokens.h"
#include "generators/syntax/Attributes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace accfuzz {

static const Region *regionNamed(const Op &op, StringRef name) {
  for (auto [spec, region] : zip(op.spec->regions, op.regions))
    if (spec.name == name)
      return &region;
  return nullptr;
}

static bool canSpellElement(const OpSpec &spec, const FormatElement &element) {
  if (element.kind == FormatElement::Custom)
    return spec.hasDirectiveRules;
  if (element.kind == FormatElement::Directive && element.text == "enum") {
    const AttrSpec *attribute = spec.attribute(element.variables()[0]);
    return attribute && attribute->kind.definition;
  }
  if (element.kind == FormatElement::Directive &&
      !is_contained({"attr-dict", "attr-dict-with-keyword", "type", "qualified",
                     "functional-type", "operands", "results", "prop-dict"},
                    element.text))
    return false;
  if (element.kind == FormatElement::Variable) {
    auto isNamed = [&](const auto &member) {
      return member.name == element.text;
    };
    if (const AttrSpec *attribute = spec.attribute(element.text))
      return is_contained({AttrKind::Unit, AttrKind::Bool, AttrKind::DenseArray,
                           AttrKind::String, AttrKind::SymbolName,
                           AttrKind::SymbolRef, AttrKind::Type, AttrKind::Array,
                           AttrKind::Defined},
                          attribute->kind.tag) ||
             (attribute->kind.tag == AttrKind::Integer &&
              attribute->kind.enumeration.enumerants.empty());
    auto isPlainGroup = [&](const ValueSpec &group) {
      return isNamed(group) && group.segments.empty();
    };
    auto isOneRegion = [&](const RegionSpec &region) {
      return isNamed(region) && !region.isVariadic;
    };
    return any_of(spec.operands, isPlainGroup) ||
           any_of(spec.regions, isOneRegion) ||
           (spec.results.size() == 1 && isNamed(spec.results[0]));
  }
  return all_of(element.children, [&](const FormatElement &child) {
    return canSpellElement(spec, child);
  });
}

bool Speller::canSpell(const Case &source, const Op &op) {
  return op.spec && !op.spec->format.children.empty() &&
         defectsOf(source, op).empty() &&
         canSpellElement(*op.spec, op.spec->format);
}

static uint64_t seedFor(const Op &op, uint64_t style) {
  uint64_t seed = xxh3_64bits(op.name) + style;
  for (const Values &group : op.operands)
    seed = seed * 31 + group.empty();
  return seed;
}

Speller::Speller(Writer &out, const Op &op, uint64_t style)
    : out(out), op(op), choices(Choices::fromSeed(seedFor(op, style))) {}

void Speller::run() {
  for (const Clause &clause : op.clauses)
    if (choices.oneIn(8) && !op.spec->hasStrictProperties)
      deferred.push_back(clause.rule->keywordOnly);
  out << op.name;
  spell(op.spec->format);
}

bool Speller::defersKeywords(const Clause &clause) const {
  return is_contained(deferred, clause.rule->keywordOnly);
}

bool Speller::isPresent(const FormatElement &element) const {
  if (element.kind != FormatElement::Variable)
    return any_of(element.children,
                  [&](const FormatElement &child) { return isPresent(child); });
  if (const Region *region = regionNamed(op, element.text))
    return !region->empty();
  if (!op.spec->attribute(element.text))
    return !valuesOf(element).empty();
  StringRef text = op.property(element.text);
  if (op.spec->clauseOf(element.text))
    return !is_contained(deferred, element.text) && !listElements(text).empty();
  return !text.empty();
}

/// The values that a variable, `operands` or `results` stands for.
Values Speller::valuesOf(const FormatElement &element) const {
  if (element.kind == FormatElement::Variable &&
      op.spec->operandIndex(element.text))
    return Values(op.group(element.text));
  if (element.text != "operands")
    return op.results;
  Values all;
  for (const Values &group : op.operands)
    append_range(all, group);
  return all;
}

/// In full, `#…` would run into a value before it, or take a type after it.
static bool mayBeQualified(StringRef format, StringRef name) {
  auto [before, after] = format.split(("$" + name).str());
  before = before.rtrim();
  return (before.empty() || !isAlnum(before.back())) &&
         !after.ltrim(" \n^)?").starts_with("`:`");
}

void Speller::spellVariable(StringRef name) {
  if (const Region *region = regionNamed(op, name))
    return out.space().region(*region);
  const AttrSpec *attribute = op.spec->attribute(name);
  if (!attribute)
    return out.space().values(op.group(name));
  StringRef text = op.property(name);
  if (text.empty() || attribute->kind.tag == AttrKind::Unit)
    return;
  if (attribute->kind.tag == AttrKind::SymbolName)
    out.space() << (choices.oneIn(4) ? "@" + text.str()
                                     : symbolReference(text));
  else if (attribute->kind.tag == AttrKind::Integer)
    out.space() << text.split(" :").first;
  else if (attribute->kind.tag == AttrKind::DenseArray)
    out.space() << withElements("[]", listElements(text));
  else if (attribute->kind.definition &&
           !(choices.oneIn(4) && mayBeQualified(op.spec->formatText, name)))
    out.space() << attribute->kind.definition->unwrap(text);
  else
    out.space() << text;
}

std::vector<NamedAttr> Speller::otherProperties() const {
  SmallVector<StringRef> inFormat = op.spec->format.variables();
  std::vector<NamedAttr> entries;
  for (const NamedAttr &property : op.properties)
    if (!is_contained(inFormat, property.name) ||
        is_contained(deferred, property.name))
      entries.push_back(property);
  return entries;
}

void Speller::spellProperties() {
  if (std::vector<NamedAttr> entries = otherProperties(); !entries.empty()) {
    (out.space() << "<").dictionary(entries);
    out << ">";
  }
}

void Speller::spellDictionary(bool withKeyword) {
  std::vector<NamedAttr> entries = op.attributes;
  if (!is_contained(op.spec->format.children,
                    FormatElement{FormatElement::Directive, "prop-dict", {}}))
    append_range(entries, otherProperties());
  if (entries.empty() && !choices.oneIn(16))
    return;
  choices.shuffle(entries);
  (out.space() << (withKeyword ? "attributes " : "")).dictionary(entries);
}

void Speller::spellDirective(const FormatElement &directive) {
  ArrayRef<FormatElement> arguments = directive.children;
  if (StringRef(directive.text).starts_with("attr-dict"))
    spellDictionary(directive.text != "attr-dict");
  else if (directive.text == "prop-dict")
    spellProperties();
  else if (directive.text == "enum")
    out.space() << keywordOf(op, arguments[0].text);
  else if (directive.text == "type")
    out.space().types(valuesOf(arguments[0]));
  else if (directive.text == "functional-type")
    out.space().signature(valuesOf(arguments[0]), valuesOf(arguments[1]));
  else if (directive.text == "operands")
    out.space().values(valuesOf(directive));
  else if (arguments[0].kind == FormatElement::Variable)
    out.space() << op.property(arguments[0].text);
  else
    spell(arguments[0]);
}

void Speller::spell(const FormatElement &element) {
  switch (element.kind) {
  case FormatElement::Literal:
    if (is_contained({"(", ")", "]", ","}, element.text))
      out << element.text;
    else if (!is_contained({"", " ", "\\n"}, element.text))
      out.space() << element.text;
    return;
  case FormatElement::Variable:
    return spellVariable(element.text);
  case FormatElement::Directive:
    return spellDirective(element);
  case FormatElement::Custom:
    return out.source.grammar->rules->directive(element.text)
        ->spell(*this, element);
  case FormatElement::Optional:
    if (any_of(element.children[0].children, [&](const FormatElement &child) {
          return child.isAnchor && isPresent(child);
        }))
      spell(element.children[0]);
    else if (element.children.size() > 1)
      spell(element.children[1]);
    return;
  case FormatElement::Oilist: {
    SmallVector<const FormatElement *> present;
    for (const FormatElement &clause : element.children)
      if (isPresent(clause))
        present.push_back(&clause);
    choices.shuffle(present);
    for (const FormatElement *clause : present)
      spell(*clause);
    return;
  }
  case FormatElement::Sequence:
    for (const FormatElement &child : element.children)
      spell(child);
  }
}

} // namespace accfuzz
