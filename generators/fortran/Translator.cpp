/// Walks a case and puts the program units together: one subroutine for all its
/// functions, a module for its global data, and one subroutine a routine.

#include "generators/fortran/Translator.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace accfuzz::fortran {

Translator::Translator(const Case &source) : source(source) {
  source.module.walkConst([&](const Op &op) {
    for (ValueId result : op.results)
      definers[result] = &op;
    for (const Values &group : op.operands) {
      if (op.spec)
        used.insert_range(group);
      if (op.spec && !op.spec->attribute("dataClause"))
        inClauses.insert_range(group);
    }
  });
}

/// A constant stays one, an `index` becomes one, and the rest are variables.
std::string Translator::integer(ValueId value, bool mustBeLiteral) {
  const Op *definer = definers.lookup(value);
  int32_t constant = 0;
  if (definer && definer->name == "arith.constant" &&
      !definer->property("value").consumeInteger(10, constant) &&
      (constant > 0 || !mustBeLiteral))
    return std::to_string(constant);
  StringRef type = source.typeOf(value), element = elementFor(type);
  if (mustBeLiteral || type == "index")
    return std::to_string(
        literals.try_emplace(value, literals.size() + 2).first->second);
  return locals
      .get(value, {element.starts_with("integer") ? element : "integer"})
      .name;
}

std::string Translator::argument(ValueId value, StringRef role,
                                 bool literalsOnly) {
  if (role == "if" || role == "self")
    return (definers.contains(value) ? ".not. " : "") +
           locals.get(value, {"logical"}).name;
  if ((role == "tile" || role == "static") && source.typeOf(value) == "i8")
    return "*";
  if (role == "dim")
    return std::to_string(1 + std::stoi(integer(value, true)) % 3);
  std::string text = integer(value, literalsOnly || role == "tile");
  // Only a queue's number may be less than 1.
  bool isCount = role != "async" && role != "wait" && role != "default_async" &&
                 role != "device_num";
  return isCount && (text[0] == '-' || text == "0") ? integer(value, true)
                                                    : text;
}

Intent Translator::intentFor(const Op &head, StringRef family,
                             bool literalsOnly) {
  return {head.name, family,
          spellClauses(head, [&](ValueId value, StringRef role) {
            return argument(value, role, literalsOnly);
          })};
}

void Translator::routine(const Op &op) {
  Intent intent = intentFor(legalDirective(op), "routine");
  StringSet<> hasLevel;
  erase_if(intent.clauses, [&](const ClauseText &clause) {
    return clause.name != "bind" && clause.name != "nohost" &&
           !hasLevel.insert(clause.device).second;
  });
  Line line = directive("routine", {intent});
  // The op takes its location from the subroutine.
  routines.push_back({"subroutine r" + std::to_string(++routineCount),
                      std::move(line.intents)});
  nest(routines, {{line.text}});
  routines.push_back({"end"});
}

/// Of other dialects' ops, only calls and accesses to memory are kept.
Lines Translator::nonAccOp(const Op &op, Context context) {
  if (op.name == "func.call")
    return {{"call callee"}};
  if (op.name != "memref.load" && op.name != "memref.store")
    return statements(op, context);
  size_t position = op.name == "memref.store";
  if (op.operands.empty() || op.operands[0].size() <= position)
    return {};
  ValueId memory = hostValue(op.operands[0][position]);
  std::string element =
      locals.get(memory, VariableType::of(source.typeOf(memory), ""))
          .firstElement();
  return {{element + " = " + element}};
}

Lines Translator::statement(const Op &op, Context context) {
  StringRef name = op.name;
  if (!op.spec || !name.consume_front("acc."))
    return nonAccOp(op, context);
  if (name == "parallel" || name == "serial" || name == "kernels")
    return compute(op, context);
  if (name == "loop")
    return loop(op, context);
  if (name.starts_with("atomic."))
    return atomic(op);
  if (op.spec->attribute("dataClause"))
    return unusedDataOp(op, context);
  if (name == "wait")
    return {directive("", {intentFor(op, "wait")})};
  if (name == "init" || name == "shutdown" || name == "set") {
    Intent intent = intentFor(legalDirective(op),
                              name == "set" ? "set" : "init or shutdown");
    if (name == "set" && all_of(intent.clauses, [](const ClauseText &clause) {
          return clause.name == "if";
        }))
      intent.clauses.push_back({"device_type", "default"});
    bool isOnHost = context.compute.empty() && context.loopDepth == 0;
    return isOnHost ? Lines{directive(name, {intent})} : Lines();
  }
  if (name == "routine") {
    routine(op);
  } else if (name == "global_ctor" || name == "global_dtor") {
    op.walkConst([&](const Op &inner) {
      if (inner.name == "acc.declare_enter" || inner.name == "acc.declare_exit")
        declare(inner.group("dataClauseOperands"), /*inModule=*/true);
    });
  } else if (name.starts_with("declare")) {
    declare(op.group("dataClauseOperands"), /*inModule=*/false);
    return statements(op, context);
  } else if (op.spec->operandIndex("dataClauseOperands")) {
    return name == "update" && !context.compute.empty()
               ? Lines()
               : dataDirective(op, context);
  }
  return {};
}

/// Branches are left out, so the blocks follow one another.
Lines Translator::statements(const Op &parent, Context context) {
  Lines lines;
  for (const Region &region : parent.regions)
    for (const Block &block : region)
      for (const Op &op : block.ops)
        append_range(lines, statement(op, context));
  return lines;
}

static void addUnit(Lines &lines, const std::string &header,
                    const Variables &variables, const Lines &rest) {
  lines.push_back({header});
  for (std::string &declaration : variables.declarations())
    nest(lines, {{std::move(declaration)}});
  nest(lines, rest);
  lines.push_back({"end"});
}

Source Translator::run() {
  Lines body = statements(source.module, {}), lines;
  if (!declares.empty())
    declares.back().intents = {declared};
  body.insert(body.begin(), declares.begin(), declares.end());
  if (!moduleDeclares.empty())
    addUnit(lines, "module globals", globals, moduleDeclares);
  if (!body.empty() || (lines.empty() && routines.empty())) {
    std::string arguments = join(locals.dummyArguments(), ", ");
    addUnit(lines,
            "subroutine s" + (arguments.empty() ? "" : "(" + arguments + ")"),
            locals, body);
  }
  append_range(lines, routines);

  Source result;
  for (auto [index, line] : enumerate(lines)) {
    result.text += line.text + "\n";
    for (Intent &intent : line.intents)
      result.intents.emplace_back(std::move(intent)).line = index + 1;
  }
  return result;
}

Source translate(const Case &source) { return Translator(source).run(); }

} // namespace accfuzz::fortran
