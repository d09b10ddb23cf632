#include "oracles/core/Blame.h"

#include "generators/case/Clauses.h"
#include "generators/case/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace accfuzz {

static std::string nameOf(const FormatElement &directive) {
  return "custom<" + directive.text + ">";
}

/// The code that handles an op as a whole. Ops of one ODS class share a format,
/// so the first of them stands for all.
static std::string wholeOpCulprit(const Grammar &grammar, StringRef op,
                                  Action action) {
  if (action == Action::GenericRoundTrip)
    return "generic form";
  if (action == Action::BytecodeRoundTrip)
    return "bytecode";
  if (op.empty())
    return "custom form";
  if (const OpSpec *spec = grammar.op(op);
      spec && !spec->format.children.empty())
    op = find_if(grammar.ops, [&](const OpSpec &other) {
           return other.format == spec->format;
         })->name;
  return "format of " + op.str();
}

/// `#acc.var_name` for a token or attribute that starts that way.
static std::string attributeCulprit(const Grammar &grammar, StringRef text) {
  if (!text.consume_front("#" + grammar.dialect) ||
      !(text.starts_with(".") || text.starts_with("<")))
    return {};
  text = text.drop_front();
  return "#" + grammar.dialect + "." + takeToken(text).rtrim().str();
}

/// An attribute's text without the types of its numbers.
static std::string withoutTypes(StringRef attribute) {
  std::string text;
  while (!attribute.empty()) {
    if (StringRef token = takeToken(attribute); token.rtrim() != ":") {
      text += token.rtrim();
    } else if (!attribute.empty()) {
      takeToken(attribute);
      if (attribute.starts_with("<"))
        attribute = attribute.substr(leadingGroup(attribute).size());
    }
  }
  return text;
}

static Fault blameDifference(const Grammar &grammar,
                             const Difference &difference, Action action) {
  const OpSpec *spec = grammar.op(difference.op);
  const ClauseRule *clause = spec ? spec->clauseOf(difference.member) : nullptr;
  bool isCustom =
      action == Action::CustomRoundTrip || action == Action::ReadSpelling;
  const FormatElement *directive =
      spec && isCustom ? spec->format.customDirectiveOf(difference.member)
                       : nullptr;

  Fault fault{.severity = difference.isCosmetic() ? Severity::Cosmetic
                                                  : Severity::LostMeaning,
              .culprit = directive
                             ? nameOf(*directive)
                             : wholeOpCulprit(grammar, difference.op, action),
              .op = difference.op,
              .detail = difference.describe(),
              .member = difference.member,
              .before = difference.before,
              .after = difference.after,
              .action = action};
  std::string what =
      clause ? clause->roleOf(difference.member).str() : difference.member;
  // Where an op's ODS has the name, the format may mishandle that one alone.
  if (StringRef(what).contains('.') ||
      (difference.storage == Difference::Discardable && spec &&
       !spec->attribute(what)))
    what = "a discardable attribute";
  if (difference.storage == Difference::NativeProperty &&
      action == Action::BytecodeRoundTrip)
    what = "a property that is no attribute";
  fault.symptom = std::array{
      "drops " + what, "invents " + what, "changes " + what,
      std::string("turns an absent array into an empty one")}[difference.kind];

  // An attribute that no directive handles is printed by its own code.
  if (std::string own = attributeCulprit(grammar, difference.before);
      !own.empty() && !directive && difference.kind == Difference::Changed) {
    fault.culprit = own;
    fault.symptom = "changes its parameters";
  }

  // Parsers write out defaults, and give numbers a type of their own choice.
  if (difference.kind == Difference::Added &&
      StringRef(difference.after).starts_with("0 : i")) {
    fault.severity = Severity::Cosmetic;
    fault.symptom = "turns an absent " + what + " into zero";
  } else if (difference.kind == Difference::Changed && spec &&
             spec->attribute(difference.member) &&
             withoutTypes(difference.before) ==
                 withoutTypes(difference.after) &&
             !StringRef(difference.before).starts_with("array<")) {
    fault.severity = Severity::Cosmetic;
    fault.symptom = "keeps the numbers of " + what + " and changes their type";
  }
  return fault;
}

/// Where a difference comes among those of its clause's arguments: the first
/// explains the rest. Nothing for any other difference.
static std::optional<std::pair<const ClauseRule *, size_t>>
rankInClause(const Grammar &grammar, const Difference &difference) {
  const OpSpec *spec = grammar.op(difference.op);
  const ClauseRule *clause = spec ? spec->clauseOf(difference.member) : nullptr;
  if (!clause || difference.isCosmetic() ||
      difference.member == clause->keywordOnly)
    return std::nullopt;
  SmallVector<StringRef> members = clause->members();
  return std::pair(clause, find(members, difference.member) - members.begin());
}

Verdict blameDifferences(const Grammar &grammar,
                         ArrayRef<Difference> differences, Action action,
                         const std::string &argument) {
  std::map<std::pair<const void *, const ClauseRule *>, size_t> firstRanks;
  for (const Difference &difference : differences)
    if (auto rank = rankInClause(grammar, difference)) {
      size_t &first =
          firstRanks.try_emplace({difference.owner, rank->first}, rank->second)
              .first->second;
      first = std::min(first, rank->second);
    }

  Verdict verdict;
  for (const Difference &difference : differences) {
    if (difference.kind == Difference::Foreign) {
      verdict.add(Verdict::skipped("a difference in " + difference.op +
                                   ", which is of another dialect"));
      continue;
    }
    if (auto rank = rankInClause(grammar, difference);
        rank && rank->second != firstRanks[{difference.owner, rank->first}])
      continue;
    Fault fault = blameDifference(grammar, difference, action);
    fault.argument = argument;
    verdict.add(std::move(fault));
  }
  return verdict;
}

std::string generalize(StringRef message) {
  message = message.split('\n').first;
  if (message.consume_front("custom op '"))
    message = message.split("' ").second;
  else if (message.starts_with("'") && message.contains("' op "))
    message = message.split("' op ").second;
  if (message.starts_with("invalid properties {"))
    return "invalid properties for op " +
           message.rsplit("} for op ").second.split(':').first.str();
  message = message.split(", but").first.split(": ").first;

  std::string general;
  while (!message.empty()) {
    char first = message[0];
    size_t close = message.find(first, 1);
    if (StringRef("'\"`").contains(first) && close != StringRef::npos) {
      // Expected punctuation says where the parser was; the rest is input.
      general += close <= 3 && none_of(message.take_front(close), isAlnum)
                     ? message.take_front(close + 1)
                     : "'_'";
      message = message.drop_front(close + 1);
    } else if (isDigit(first)) {
      general += 'N';
      message = message.drop_while(isDigit);
    } else {
      general += first;
      message = message.drop_front();
    }
  }
  return general;
}

static StringRef opNameOn(StringRef line) {
  line = line.ltrim();
  if (line.starts_with("%"))
    line = line.split(" = ").second;
  return line.empty() ? line : takeToken(line).rtrim().trim('"');
}

/// The custom directive that reads what follows `keyword`, or null. Nothing if
/// the format has no such keyword.
static std::optional<const FormatElement *>
directiveAfter(const Grammar &grammar, const Format &format,
               StringRef keyword) {
  std::optional<const FormatElement *> found;
  format.walk([&](const FormatElement &parent) {
    if (parent.kind == FormatElement::Custom)
      if (const DirectiveRule *rule = grammar.rules->directive(parent.text);
          rule && !found && is_contained(rule->keywords, keyword))
        found = &parent;
    bool isAfter = false;
    for (const FormatElement &child : parent.children) {
      if (child.kind == FormatElement::Literal &&
          isBareIdentifier(child.text)) {
        isAfter = child.text == keyword;
        if (isAfter)
          found = nullptr;
      } else if (isAfter && child.kind != FormatElement::Literal) {
        found = child.kind == FormatElement::Custom ? &child : nullptr;
        isAfter = false;
      }
    }
  });
  return found;
}

namespace {

/// What surrounds a place in printed text.
struct Place {
  const Op *op = nullptr;
  StringRef opName;
  const FormatElement *directive = nullptr;
  /// The dialect attribute whose brackets the place is in, if any.
  std::string attribute;
};

} // namespace

static Place findPlace(const Case &source, ArrayRef<StringRef> lines,
                       size_t index, size_t column) {
  const Grammar &grammar = *source.grammar;
  auto indentOf = [&](size_t i) { return lines[i].find_first_not_of(' '); };
  // What follows a region belongs to the op that opened it.
  size_t header = index;
  if (lines[index].ltrim().starts_with("}") ||
      lines[index].ltrim().starts_with("^"))
    while (header > 0 && (indentOf(header) != indentOf(index) ||
                          StringRef("}^").contains(lines[header].ltrim()[0])))
      --header;

  Place place{.opName = opNameOn(lines[header])};
  size_t earlier = count_if(lines.take_front(header), [&](StringRef line) {
    return opNameOn(line) == place.opName;
  });
  source.module.walkConst([&](const Op &op) {
    if (op.name == place.opName && earlier-- == 0)
      place.op = &op;
  });

  const OpSpec *spec = grammar.op(place.opName);
  SmallVector<std::string> enclosing;
  StringRef previous;
  for (StringRef token : tokenize(lines[index])) {
    if (token.begin() >= lines[index].begin() + column)
      break;
    if (bracketStep(token) > 0) {
      if (enclosing.empty() && token[0] == '{')
        place.directive = nullptr;
      enclosing.push_back(
          previous.starts_with("#") && token[0] == '<'
              ? attributeCulprit(grammar,
                                 lines[index].substr(previous.begin() -
                                                     lines[index].begin()))
              : "");
    } else if (bracketStep(token) < 0 && !enclosing.empty()) {
      enclosing.pop_back();
    } else if (spec && enclosing.empty()) {
      place.directive = directiveAfter(grammar, spec->format, token.rtrim())
                            .value_or(place.directive);
    }
    previous = token;
  }
  for (const std::string &attribute : enclosing)
    if (!attribute.empty())
      place.attribute = attribute;
  return place;
}

Verdict blameParseError(const Case &source, StringRef text,
                        const Diagnostic &error, Action action,
                        const std::string &argument) {
  const Grammar &grammar = *source.grammar;
  SmallVector<StringRef, 32> lines;
  text.split(lines, '\n');
  Place place;
  Fault fault{.severity = Severity::Unparsable,
              .symptom = "prints what does not parse: " +
                         (error.message.empty() ? "the parser gives no reason"
                                                : generalize(error.message)),
              .detail = error.message,
              .action = action,
              .argument = argument,
              .parseError = error.kind};
  if (error.line > 0 && error.line <= lines.size() &&
      !lines[error.line - 1].trim().empty()) {
    StringRef line = lines[error.line - 1];
    place = findPlace(source, lines, error.line - 1, error.column - 1);
    size_t indent =
        std::min<size_t>(line.find_first_not_of(' '), error.column - 1);
    fault.detail += ("\n" + line.substr(indent) + "\n" +
                     std::string(error.column - 1 - indent, ' ') + "^")
                        .str();
  }

  fault.op = place.opName;
  fault.culprit = !place.attribute.empty() ? place.attribute
                  : place.directive
                      ? nameOf(*place.directive)
                      : wholeOpCulprit(grammar, place.opName, action);
  Verdict verdict;
  // The core printer has a placeholder for an empty name, in any op's syntax.
  if (StringRef(fault.detail).contains("@<<INVALID EMPTY SYMBOL>>")) {
    fault.culprit = "symbol printer";
    fault.symptom = "prints an empty name as what does not parse";
  } else if (place.op && place.directive)
    for (const Clause &clause : place.op->clauses)
      if (!clause.entries.empty() &&
          is_contained(place.directive->variables(), clause.rule->members()[0]))
        verdict.blockingShapes.push_back(shapeOf(grammar, *place.op, clause));
  verdict.add(std::move(fault));
  return verdict;
}

Fault blameReprint(const Case &source, StringRef first, StringRef second) {
  size_t same = std::ranges::mismatch(first, second).in1 - first.begin();
  size_t start = first.rfind('\n', same) + 1;
  auto lineOf = [&](StringRef text) {
    return text.substr(start).split('\n').first.trim().str();
  };
  Diagnostic where{.line = unsigned(first.take_front(same).count('\n') + 1),
                   .column = unsigned(same - start + 1)};
  Fault fault =
      blameParseError(source, first, where, Action::CustomRoundTrip).faults[0];
  fault.severity = Severity::Cosmetic;
  fault.symptom = "prints other text the second time";
  fault.before = lineOf(first);
  fault.after = lineOf(second);
  fault.detail = "first:  " + fault.before + "\nsecond: " + fault.after;
  return fault;
}

Case withoutDataFlow(Case source) {
  std::vector<bool> isOwn(source.values.size());
  source.module.walk([&](Op &op) {
    if (!op.spec)
      return;
    for (ValueId value : op.results)
      isOwn[value] = true;
    for (const Region &region : op.regions)
      for (const Block &block : region)
        for (ValueId value : block.arguments)
          isOwn[value] = true;
  });
  source.module.walk([&](Op &owner) {
    for (Region &region : owner.regions)
      for (Block &block : region)
        for (auto op = block.ops.begin(); op != block.ops.end(); ++op)
          for (Values &group : op->operands)
            for (ValueId &value : group)
              if (value < isOwn.size() && isOwn[value]) {
                value = source.addValue(std::string(source.typeOf(value)));
                block.ops.insert(op,
                                 {.name = "builtin.unrealized_conversion_cast",
                                  .results = {value}});
              }
  });
  return source;
}

} // namespace accfuzz
