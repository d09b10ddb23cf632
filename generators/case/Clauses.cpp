#include "generators/case/Clauses.h"

#include "generators/case/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include <absl/strings/str_replace.h>

using namespace llvm;

namespace accfuzz {

std::string enumAttribute(const AttrDefinition &definition, StringRef keyword) {
  std::string body;
  for (const FormatElement &element : definition.format.children)
    body += element.kind == FormatElement::Literal ? element.text : keyword;
  return definition.wrap(body);
}

StringRef enumKeyword(const AttrDefinition &definition, StringRef attribute) {
  StringRef body = definition.unwrap(attribute).trim("<>(){} ");
  return body.substr(body.rfind('=') + 1).ltrim();
}

StringRef keywordOf(const Op &op, StringRef property) {
  StringRef text = op.property(property);
  return text.empty()
             ? text
             : enumKeyword(*op.spec->attribute(property)->kind.definition,
                           text);
}

static const AttrDefinition &kindDefinition(const Op &op,
                                            const ClauseRule &rule) {
  return *op.spec->attribute(rule.argumentKinds)->kind.element[0].definition;
}

void encodeClause(const Grammar &grammar, Op &op, Clause &clause) {
  const ClauseRule &rule = *clause.rule;
  clause.defect = {};

  SmallVector<std::string, 3> keywords, devices, values, kinds, devnums,
      segments;
  Values operands;
  for (const ClauseEntry &entry : clause.entries) {
    (entry.isKeywordOnly() ? keywords : devices)
        .push_back(enumAttribute(*grammar.deviceType, entry.device));
    if (entry.isKeywordOnly())
      continue;
    append_range(operands, entry.operands);
    if (!entry.value.empty())
      values.push_back(entry.value);
    segments.push_back(std::to_string(entry.operands.size()));
    devnums.push_back(entry.devnum ? "true" : "false");
    for (const std::string &kind : entry.kinds)
      kinds.push_back(enumAttribute(kindDefinition(op, rule), kind));
  }
  op.setGroup(rule.operands, std::move(operands));
  op.setProperty(rule.keywordOnly, listText(keywords));
  op.setProperty(rule.deviceTypes, listText(devices));
  op.setProperty(rule.values, listText(values));
  op.setProperty(rule.segments, listText(segments, "array<i32: ", ">"));
  op.setProperty(rule.argumentKinds, listText(kinds));
  op.setProperty(rule.devnum, listText(devnums));
}

/// Adds the entries that have arguments, or says why there are none to read.
static StringRef decodeArguments(const Grammar &grammar, const Op &op,
                                 Clause &clause) {
  const ClauseRule &rule = *clause.rule;
  auto elements = [&](StringRef name) {
    return listElements(op.property(name));
  };
  auto devices = elements(rule.deviceTypes), values = elements(rule.values),
       kinds = elements(rule.argumentKinds), devnums = elements(rule.devnum);
  ArrayRef<ValueId> operands = op.group(rule.operands);

  SmallVector<int64_t> sizes(operands.size(), 1);
  if (!rule.segments.empty()) {
    sizes.clear();
    for (StringRef size : elements(rule.segments))
      size.getAsInteger(10, sizes.emplace_back());
    if (sum_of(sizes) != static_cast<int64_t>(operands.size()) ||
        sizes.size() != devices.size())
      return "segments that do not match the operands and device types";
    if (any_of(sizes, [](int64_t size) { return size < 1; }))
      return "a segment of less than one operand";
  } else if (!rule.values.empty()) {
    if (values.size() != devices.size())
      return "attribute arguments without one device type each";
    sizes.assign(devices.size(), 0);
  } else if (operands.size() != devices.size()) {
    return operands.empty() ? "device types without operands"
                            : "operands without one device type each";
  }
  if (!rule.devnum.empty() && devnums.size() != devices.size())
    return "segments without one devnum flag each";
  if (!rule.argumentKinds.empty() && kinds.size() != operands.size())
    return "operands without one argument kind each";

  size_t next = 0;
  for (auto [index, device] : enumerate(devices)) {
    ClauseEntry entry{enumKeyword(*grammar.deviceType, device).str()};
    entry.value = values.empty() ? "" : values[index];
    entry.devnum = !devnums.empty() && devnums[index] == "true";
    for (size_t end = next + sizes[index]; next < end; ++next) {
      entry.operands.push_back(operands[next]);
      if (!kinds.empty())
        entry.kinds.emplace_back(
            enumKeyword(kindDefinition(op, rule), kinds[next]));
    }
    clause.entries.push_back(std::move(entry));
  }
  return {};
}

/// An empty array is harmless beside something that its directive does print.
static bool printsOnlyEmptyArrays(const Op &op, const ClauseRule &rule) {
  SmallVector<StringRef> own = rule.members();
  if (all_of(own, [&](StringRef name) { return op.property(name).empty(); }))
    return false;
  const FormatElement *directive = op.spec->format.customDirectiveOf(own[0]);
  return directive && all_of(directive->variables(), [&](StringRef name) {
           return op.group(name).empty() &&
                  listElements(op.property(name)).empty();
         });
}

void decodeClauses(const Grammar &grammar, Op &op) {
  for (Clause &clause : op.clauses) {
    clause.entries.clear();
    for (StringRef device : listElements(op.property(clause.rule->keywordOnly)))
      clause.entries.push_back(
          {enumKeyword(*grammar.deviceType, device).str()});
    clause.defect = decodeArguments(grammar, op, clause);
    if (clause.defect.empty() && clause.entries.empty() &&
        printsOnlyEmptyArrays(op, *clause.rule))
      clause.defect = "a clause of nothing but empty arrays";
  }
}

std::string shapeOf(const Grammar &grammar, const Op &op,
                    const Clause &clause) {
  if (clause.entries.empty())
    return {};
  const FormatElement *directive =
      op.spec->format.customDirectiveOf(clause.rule->members()[0]);
  if (!directive)
    return {};
  size_t keywords = count_if(clause.entries, [](const ClauseEntry &entry) {
    return entry.isKeywordOnly();
  });
  size_t groups = std::min<size_t>(clause.entries.size() - keywords, 2);
  bool isBare = keywords == 1 && clause.hasKeyword(grammar.devices[0]);
  std::string shape = keywords == 0 ? "no keyword"
                      : isBare      ? "a bare keyword"
                                    : "keywords";
  shape += std::array{" and no argument group", " and one argument group",
                      " and several argument groups"}[groups];
  return shape + " in custom<" + directive->text + ">";
}

bool removeShapes(Case &source, const StringSet<> &shapes) {
  bool removed = false;
  source.module.walk([&](Op &op) {
    for (Clause &clause : op.clauses) {
      if (!shapes.contains(shapeOf(*source.grammar, op, clause)))
        continue;
      clause.entries.clear();
      encodeClause(*source.grammar, op, clause);
      removed = true;
    }
  });
  return removed;
}

bool hasWrongArity(const Op &op) {
  return any_of(zip(op.spec->operands, op.operands), [](auto pair) {
    auto [spec, group] = pair;
    return spec.arity == Arity::One && group.size() != 1;
  });
}

SmallVector<StringRef> defectsOf(const Case &source, const Op &op) {
  SmallVector<StringRef> defects;
  if (!op.spec)
    return defects;
  for (const Clause &clause : op.clauses)
    defects.push_back(clause.defect);
  for (const OpRule *rule : op.spec->rules)
    if (rule->defect)
      defects.push_back(rule->defect(source, op));
  if (hasWrongArity(op))
    defects.push_back(wrongArity);
  erase(defects, "");
  return defects;
}

void repairDefects(Case &source, StringRef kept) {
  auto needsRepair = [&](StringRef defect) {
    return !defect.empty() && defect != kept;
  };
  source.module.walk([&](Op &op) {
    if (!op.spec)
      return;
    for (Clause &clause : op.clauses)
      if (needsRepair(clause.defect))
        encodeClause(*source.grammar, op, clause);

    for (const OpRule *rule : op.spec->rules)
      if (rule->defect && needsRepair(rule->defect(source, op)))
        rule->repair(source, op);
    // There may be no operand to keep, so it becomes an op of no dialect.
    if (needsRepair(wrongArity) && hasWrongArity(op)) {
      op.name = "mended.op";
      op.spec = nullptr;
      op.clauses.clear();
    }
  });
}

Case withDevicesSwapped(Case source, StringRef one, StringRef other) {
  std::string first = enumAttribute(*source.grammar->deviceType, one);
  std::string second = enumAttribute(*source.grammar->deviceType, other);
  source.module.walk([&](Op &op) {
    for (NamedAttr &property : op.properties)
      absl::StrReplaceAll({{first, second}, {second, first}}, &property.text);
    for (Clause &clause : op.clauses)
      for (ClauseEntry &entry : clause.entries)
        if (entry.device == one || entry.device == other)
          entry.device = entry.device == one ? other : one;
  });
  return source;
}

} // namespace accfuzz
