/// Binds hand-written rules to a grammar, and drops those that do not fit it.

#include "generators/grammar/Grammar.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

static ArrayRef<EnumSpec::Enumerant>
enumerantsOf(const AttrDefinition *definition) {
  return definition ? definition->enumerants()
                    : ArrayRef<EnumSpec::Enumerant>();
}

bool OpSpec::hasKeyword(StringRef attributeName, StringRef keyword) const {
  const AttrSpec *spec = attribute(attributeName);
  return spec && any_of(enumerantsOf(spec->kind.definition),
                        [&](const EnumSpec::Enumerant &enumerant) {
                          return enumerant.keyword == keyword;
                        });
}

static bool hasMember(const OpSpec &spec, StringRef member) {
  if (member.consume_front("clause "))
    return spec.clause(member);
  if (auto [name, keyword] = member.split('='); !keyword.empty())
    return spec.hasKeyword(name, keyword);
  auto isNamed = [&](const auto &each) { return each.name == member; };
  return any_of(spec.operands, isNamed) || any_of(spec.results, isNamed) ||
         any_of(spec.attributes, isNamed) || any_of(spec.regions, isNamed);
}

static bool meets(const Grammar &grammar, const OpSpec *spec, StringRef need) {
  if (need.contains('.')) {
    auto [opName, member] = need.split(':');
    spec = grammar.op(opName);
    need = member;
  }
  return spec && (need.empty() || hasMember(*spec, need));
}

/// The first of the needs that is not met, or nothing.
static StringRef unmetNeed(const Grammar &grammar, const OpSpec *spec,
                           const Needs &needs) {
  for (StringRef need : needs)
    if (none_of(split(need.ltrim('?'), '|'),
                [&](StringRef one) { return meets(grammar, spec, one); }))
      return need;
  return {};
}

static void noteDropped(Grammar &grammar, const Twine &subject,
                        const Twine &reason) {
  std::string note = ("Dropped " + subject + ": " + reason + ".").str();
  if (!is_contained(grammar.notes, note))
    grammar.notes.push_back(std::move(note));
}

static void noteUnmet(Grammar &grammar, const Twine &subject, StringRef need) {
  if (!need.starts_with("?"))
    noteDropped(grammar, subject, "it needs " + join(split(need, '|'), " or "));
}

static void bindDevices(Grammar &grammar) {
  StringRef className = grammar.rules->deviceTypeClass;
  for (const AttrDefinition &definition : grammar.attributes)
    if (definition.className == className && !enumerantsOf(&definition).empty())
      grammar.deviceType = &definition;
  for (const EnumSpec::Enumerant &device : enumerantsOf(grammar.deviceType))
    grammar.devices.push_back(device.keyword);
}

/// Whether the op has `member`, of the right kind and in no other clause.
static bool offers(const OpSpec &spec, const ClauseRule &rule,
                   StringRef member) {
  if (spec.clauseOf(member))
    return false;
  if (member == rule.operands)
    return spec.operandIndex(member).has_value();
  const AttrSpec *attribute = spec.attribute(member);
  if (!attribute)
    return false;
  const AttrKind &kind = attribute->kind;
  if (member == rule.segments)
    return kind.tag == AttrKind::DenseArray;
  return kind.tag == AttrKind::Array &&
         (member != rule.argumentKinds ||
          !enumerantsOf(kind.element[0].definition).empty());
}

static void bindClauses(Grammar &grammar) {
  for (OpSpec &spec : grammar.ops)
    for (const ClauseRule &rule : grammar.rules->clauses)
      if (grammar.deviceType && all_of(rule.members(), [&](StringRef member) {
            return offers(spec, rule, member);
          }))
        spec.clauses.push_back(&rule);
  // Rules of one name are alternatives, so one match is enough.
  for (const ClauseRule &rule : grammar.rules->clauses)
    if (none_of(grammar.ops,
                [&](const OpSpec &spec) { return spec.clause(rule.name); }))
      noteDropped(grammar, "the clause '" + rule.name + "'",
                  grammar.deviceType ? "no op has its members"
                                     : "the dialect has no device types");
}

static void bindOpRule(Grammar &grammar, const OpRule &rule) {
  for (StringRef name : rule.ops)
    if (!grammar.op(name) && !is_contained(grammar.rules->optionalOps, name))
      noteDropped(grammar, "the rules for " + name, "there is no such op");

  Needs needs = rule.needs;
  if (rule.terminator.starts_with(grammar.dialect + "."))
    needs.emplace_back(rule.terminator);
  for (OpSpec &spec : grammar.ops) {
    if (!is_contained(rule.ops, spec.name))
      continue;
    if (StringRef need = unmetNeed(grammar, &spec, needs); !need.empty()) {
      noteUnmet(grammar, "a rule for " + spec.name, need);
      continue;
    }
    spec.rules.push_back(&rule);
    if (!rule.terminator.empty())
      spec.terminator = rule.terminator;
  }
}

static void bindDirectives(Grammar &grammar, OpSpec &spec) {
  if (spec.formatText.empty() && grammar.rules->directive(spec.name))
    spec.format = parseFormat("custom<" + spec.name + ">() " +
                              (spec.hasStrictProperties ? "prop-dict " : "") +
                              "attr-dict");
  spec.format.walk([&](const FormatElement &element) {
    if (element.kind != FormatElement::Custom)
      return;
    const DirectiveRule *rule = grammar.rules->directive(element.text);
    if (rule && (!rule->fits || rule->fits(spec, element)))
      return;
    spec.hasDirectiveRules = false;
    if (rule)
      noteDropped(grammar,
                  "the spelling of custom<" + element.text + "> in " +
                      spec.name,
                  "it has other arguments");
  });
}

void Grammar::bindRules() {
  for (AttrDefinition &definition : attributes)
    for (const AttributeRule &rule : rules->attributes)
      if (definition.dialect == dialect && definition.mnemonic == rule.mnemonic)
        definition.rule = &rule;
  bindDevices(*this);
  bindClauses(*this);
  for (const OpRule &rule : rules->ops)
    bindOpRule(*this, rule);
  for (const Premise *premise : rules->premises) {
    StringRef need = unmetNeed(*this, nullptr, premise->needs);
    if (need.empty())
      continue;
    failedPremises.push_back(premise);
    noteUnmet(*this, premise->subject, need);
  }
  for (OpSpec &spec : ops)
    bindDirectives(*this, spec);
}

bool Grammar::holds(const Premise &premise) const {
  return !is_contained(failedPremises, &premise);
}

} // namespace accfuzz
