#include "generators/program/DataClause.h"

namespace accfuzz::program {

/// Bounds may give the upper bound, the extent or both, and C and Fortran start
/// at different indices.
static Value writeBounds(Choices &choices, Function &out, int first, int size,
                         int stride) {
  std::string text = "acc.bounds";
  auto add = [&](const char *name, int value) {
    text += Substitute(" $0($1)", name, out.constant(value, "index").typed());
  };
  unsigned form = choices.below(4);
  if (first != 0 || form != 0)
    add("lowerbound", first);
  if (form >= 2)
    add("upperbound", first + size - 1);
  if (form != 2)
    add("extent", size);
  if (form == 3) {
    add("stride", stride);
    add("startIdx", choices.below(2));
  }
  return out.define("!acc.data_bounds_ty", text);
}

static void describe(const DataClause &clause, Directive &op) {
  if (op.has("var"))
    op.set("varType", elementOf(clause.variable->value));
  for (const Value &bounds : clause.bounds)
    op.add("bounds", bounds);
  op.addKeyword("dataClause", "acc_" + std::string(clause.ops.clause));
  if (!clause.structured)
    op.set("structured", "false");
  if (!clause.modifier.empty())
    op.addKeyword("modifiers", clause.modifier);
  clause.async.addTo(op);
}

Value DataClause::enter(Choices &choices, Function &out, const Value &source) {
  bool needsBounds = !section.isWhole() ||
                     variable->storage == Storage::Dynamic ||
                     variable->storage == Storage::View;
  if (variable->rank == 1 && needsBounds)
    bounds = {writeBounds(choices, out, section.first, section.size, 1)};
  if (variable->rank == 2 && needsBounds) {
    int firstRow = section.first / rowSize;
    int endRow = (section.first + section.size + rowSize - 1) / rowSize;
    bounds = {writeBounds(choices, out, 0, rowSize, 1),
              writeBounds(choices, out, firstRow, endRow - firstRow, rowSize)};
  }
  Directive op(out.grammar, ops.entry);
  op.add("var", source ? source : variable->value);
  describe(*this, op);
  return result = op.define(out, variable->value.type);
}

void DataClause::exit(Function &out) const {
  if (ops.exit.empty())
    return;
  Directive op(out.grammar, ops.exit);
  op.add("accVar", result);
  if (op.has("var"))
    op.add("var", variable->value);
  describe(*this, op);
  op.write(out);
}

void writeDataDirective(Choices &choices, Function &out, Directive directive,
                        const ClauseOps &ops, const VariableList &variables,
                        const Async &async) {
  if (variables.empty())
    return;
  std::vector<DataClause> clauses;
  for (const Variable *variable : variables) {
    clauses.push_back({ops, variable, variable->section, async, false});
    directive.add("dataClauseOperands", clauses.back().enter(choices, out));
  }
  directive.write(out);
  for (const DataClause &clause : clauses)
    clause.exit(out);
}

Value writePrivate(Function &out, std::string_view kind, const Value &variable,
                   const std::string &recipe) {
  return out.define(variable.type,
                    Substitute("acc.$0 varPtr($1) recipe($2) -> $3",
                               std::string(kind), variable.typed(), recipe,
                               variable.type));
}

} // namespace accfuzz::program
