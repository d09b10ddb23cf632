/// Data clauses, and the directives that take them.

#include "generators/fortran/Translator.h"
#include "generators/syntax/Attributes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace accfuzz::fortran {

static bool isDataOp(const Op *op) {
  return op && op->spec && op->spec->attribute("dataClause");
}

ValueId Translator::hostValue(ValueId value) const {
  // Bounded, since ops at the top of a module may use each other's results.
  for (size_t steps = definers.size(); steps > 0; --steps) {
    const Op *definer = definers.lookup(value);
    if (!isDataOp(definer) || definer->group("var").empty())
      break;
    value = definer->group("var")[0];
  }
  return value;
}

/// Literal subscripts are within every array's bounds.
std::vector<Section> Translator::sectionsOf(const Op &dataOp,
                                            const Variable &variable) {
  ArrayRef<ValueId> allBounds = dataOp.group("bounds");
  std::vector<Section> sections;
  for (size_t i = 0; i < variable.type.rank; ++i) {
    const Op *bounds =
        definers.lookup(allBounds[std::min(i, allBounds.size() - 1)]);
    auto subscript = [&](StringRef group, StringRef literal) {
      if (!bounds || bounds->group(group).empty())
        return std::string();
      std::string text = integer(bounds->group(group)[0]);
      return isAlpha(text[0]) ? text : literal.str();
    };
    Section section{subscript("lowerbound", "2"), subscript("upperbound", "5")};
    if (section.upper.empty() &&
        (section.lower.empty() ||
         variable.type.storage == Storage::AssumedSize))
      section.upper = "7";
    sections.push_back(std::move(section));
  }
  return sections;
}

/// The operator in the op's recipe, and an element type that it applies to.
static std::string chooseReduction(const Case &source, const Op *dataOp,
                                   VariableType &type) {
  StringRef keyword = "add";
  source.module.walkConst([&](const Op &op) {
    if (dataOp && op.spec && op.name == "acc.reduction.recipe" &&
        !op.property("sym_name").empty() &&
        symbolReference(op.property("sym_name")) == dataOp->property("recipe"))
      keyword = keywordOf(op, "reductionOperator");
  });
  if (is_contained({"land", "lor", "eqv", "neqv"}, keyword)) {
    type.element = "logical";
  } else if (is_contained({"iand", "ior", "xor"}, keyword)) {
    if (!type.element.starts_with("integer"))
      type.element = "integer";
  } else {
    bool compares = keyword == "max" || keyword == "min";
    if (!type.isNumeric() || (compares && type.element == "complex"))
      type.element = "real";
    if (!compares && keyword != "mul")
      keyword = "add";
  }
  return keyword.str();
}

void Translator::addData(Intent &intent, ValueId operand, Place place) {
  const Op *dataOp = definers.lookup(operand);
  if (!isDataOp(dataOp))
    dataOp = nullptr;
  const DataClause &clause =
      nearestDataClause(place, dataOp ? dataClauseOf(*dataOp) : "");
  bool hasSection =
      dataOp && !dataOp->group("bounds").empty() && clause.takesSubobjects();
  ValueId value = hostValue(operand);
  VariableType type = VariableType::of(
      source.typeOf(value), dataOp ? dataOp->property("varType") : "");
  type.fit(clause, hasSection || place == Place::Cache);

  DataIntent data{&clause, {}, {}};
  if (clause.keyword == "reduction")
    data.reductionOperator = chooseReduction(source, dataOp, type);
  const Variable &variable =
      (place == Place::ModuleStart ? globals : locals).get(value, type);
  if (any_of(intent.data, [&](const DataIntent &other) {
        return other.variable == variable.name;
      }))
    return;
  data.variable = variable.name;
  data.designator = variable.whole();
  if (hasSection)
    data.sections = sectionsOf(*dataOp, variable);
  else if (place == Place::Cache)
    data.sections.assign(type.rank, {"1", "4"});
  auto spell = [](const Section &each) {
    return each.lower + ":" + each.upper;
  };
  if (!data.sections.empty())
    data.designator += "(" + join(map_range(data.sections, spell), ", ") + ")";
  intent.data.push_back(std::move(data));
}

void Translator::addData(Intent &intent, const Op &construct, StringRef group,
                         Place place) {
  for (ValueId operand : construct.group(group))
    addData(intent, operand, place);
}

/// Assignments to the construct's variables, if its data ops have names.
/// Reducing a case removes most names, and so these too.
Lines Translator::usesOf(const Op &construct, const Intent &intent) {
  bool hasNames = any_of(construct.operands, [&](const Values &group) {
    return any_of(group, [&](ValueId operand) {
      const Op *definer = definers.lookup(operand);
      return isDataOp(definer) && !definer->property("name").empty();
    });
  });
  Lines lines;
  for (const DataIntent &data : intent.data)
    if (hasNames)
      lines.push_back({data.designator + " = " + data.designator});
  return lines;
}

Lines Translator::dataDirective(const Op &op, Context context) {
  using Form = std::pair<StringRef, Place>;
  auto [keyword, place] =
      StringSwitch<Form>(op.name)
          .Case("acc.enter_data", {"enter data", Place::EnterData})
          .Case("acc.exit_data", {"exit data", Place::ExitData})
          .Case("acc.update", {"update", Place::Update})
          .Case("acc.host_data", {"host_data", Place::HostData})
          .Default({"data", Place::Region});
  Lines body = statements(op, context);
  bool isDefaultNone = keywordOf(op, "defaultAttr") == "none" && body.empty();
  Op head = legalDirective(op);
  // flang takes one, even if they are for different device types.
  if (Clause *async = head.clause("async"); async && place == Place::Update)
    async->entries.resize(std::min<size_t>(async->entries.size(), 1));
  Intent intent = intentFor(head, keyword, isDefaultNone);
  addData(intent, op, "dataClauseOperands", place);

  if (place == Place::Region) {
    intent.op = "acc.data";
    if (op.property("defaultAttr").empty() && intent.data.empty())
      intent.clauses.push_back({"default", "present"});
    else if (!op.property("defaultAttr").empty() && !isDefaultNone)
      intent.clauses.back().argument = "present";
  } else if (intent.data.empty()) {
    return body;
  }
  if (place == Place::HostData)
    append_range(body, usesOf(op, intent));
  Lines lines{directive(keyword, {intent})};
  if (place == Place::Region || place == Place::HostData) {
    nest(lines, std::move(body));
    lines.push_back({"!$acc end " + keyword.str()});
  }
  return lines;
}

Lines Translator::cache(ValueId operand) {
  Intent intent{"", "cache"};
  addData(intent, operand, Place::Cache);
  return {directive("", {intent})};
}

/// A data op that no construct takes gets one, which takes over its queues.
Lines Translator::unusedDataOp(const Op &op, Context context) {
  bool isEntry = !op.results.empty();
  ArrayRef<ValueId> values = isEntry ? op.results : op.group("accVar");
  if (values.empty() || (isEntry ? used : inClauses).contains(values[0]))
    return {};
  // An exit op knows the clause, and its entry op the variable.
  const Op *entry = definers.lookup(values[0]);
  Place place = placeOf(op);
  // Elsewhere there are no queues for each device type.
  if (!op.clause("async")->entries.empty() && place != Place::Update &&
      place != Place::Privatizing)
    place = Place::Region;
  if (place == Place::Declare || place == Place::ModuleStart) {
    declare(values, /*inModule=*/false);
    return {};
  }
  if (place == Place::Cache && context.loopDepth > 0)
    return cache(values[0]);

  StringRef name = place == Place::Region     ? "acc.data"
                   : place == Place::ExitData ? "acc.exit_data"
                   : place == Place::Update   ? "acc.update"
                   : place == Place::HostData ? "acc.host_data"
                   : place == Place::Cache    ? "acc.loop"
                                              : "acc.parallel";
  Op construct = Op::blank(*source.grammar->op(name));
  construct.setGroup(
      place == Place::Cache
          ? "cacheOperands"
          : nearestDataClause(place,
                              dataClauseOf(isDataOp(entry) ? *entry : op))
                .group(),
      {values[0]});
  if (Clause *async = construct.clause("async"))
    async->entries = op.clause("async")->entries;
  return statement(construct, context);
}

void Translator::declare(ArrayRef<ValueId> operands, bool inModule) {
  Intent here{"acc.declare_enter", "declare"};
  for (ValueId operand : operands) {
    const Op *dataOp = definers.lookup(operand);
    bool isGlobal = inModule || (dataOp && dataOp->name == "acc.declare_link");
    if (!declaredValues.insert(hostValue(operand)).second)
      continue;
    if (!isGlobal) {
      addData(here, operand, Place::Declare);
      continue;
    }
    Intent start{"acc.declare_enter", "declare in a module"};
    addData(start, operand, Place::ModuleStart);
    Intent end = start;
    end.op = "acc.declare_exit";
    StringRef keyword = start.data[0].clause->keyword;
    end.data[0].clause = &nearestDataClause(Place::ModuleEnd, keyword);
    moduleDeclares.push_back(keyword == "declare_link"
                                 ? directive("declare", {start})
                                 : directive("declare", {start, end}));
  }
  if (here.data.empty())
    return;
  declares.push_back({directive("declare", {here}).text});
  append_range(declared.data, here.data);
}

} // namespace accfuzz::fortran
