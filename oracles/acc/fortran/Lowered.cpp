#include "oracles/acc/fortran/Lowered.h"

#include "generators/syntax/Attributes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz::fortran {

Lowered::Lowered(const Case &ir) : ir(ir) {
  ir.module.walkConst([&](const Op &op) {
    ops.push_back(&op);
    for (ValueId result : op.results)
      definers[result] = &op;
    for (const Region &region : op.regions)
      for (const Block &block : region)
        for (const Op &child : block.ops)
          parents[&child] = &op;
  });
}

std::vector<const Op *> Lowered::opsAt(StringRef name, unsigned line) const {
  std::vector<const Op *> found;
  for (const Op *op : ops)
    if (op->spec && op->name == name &&
        StringRef(op->location)
            .split("\":")
            .second.starts_with(std::to_string(line) + ":"))
      found.push_back(op);
  return found;
}

const Op *Lowered::loneAtomic(StringRef name, unsigned index) const {
  for (const Op *op : ops)
    if (op->name == name && parents.lookup(op)->name != "acc.atomic.capture" &&
        index-- == 0)
      return op;
  return nullptr;
}

std::vector<const Op *> Lowered::usersOf(ValueId value) const {
  std::vector<const Op *> users;
  for (const Op *op : ops)
    if (op->spec && any_of(op->operands, [&](const Values &group) {
          return is_contained(group, value);
        }))
      users.push_back(op);
  return users;
}

const Op *Lowered::symbol(StringRef reference) const {
  for (const Op *op : ops)
    if (StringRef name = op->property("sym_name");
        op->spec && !name.empty() && symbolReference(name) == reference)
      return op;
  return nullptr;
}

bool Lowered::follows(const Op &later, const Op &earlier) const {
  return parents.lookup(&later) == parents.lookup(&earlier) &&
         find(ops, &later) > find(ops, &earlier);
}

std::string Lowered::variableOf(ValueId address) const {
  const Op *op = definerOf(address);
  if (!op)
    return "an argument";
  // A unique name ends in `E` and the variable's own, which is in lower case.
  for (StringRef name : {op->property("uniq_name"), op->property("symbol")})
    if (name.contains("_Q"))
      return name.rsplit('E').second.rtrim('"').str();
  // An optional argument is looked at only in the branch where it is present.
  if (op->name == "fir.if")
    op = &op->regions[0][0].ops.back();
  return op->operands.empty() || op->operands[0].empty()
             ? "the result of " + op->name
             : variableOf(op->operands[0][0]);
}

void Lowered::add(Sum &sum, ValueId value, int64_t factor) const {
  const Op *op = definerOf(value);
  StringRef name = op ? StringRef(op->name) : "", type = ir.typeOf(value);
  auto operand = [&](unsigned index) { return op->operands[0][index]; };
  int64_t number = 0;
  if (type.starts_with("!fir.ref") || type.starts_with("!fir.ptr") ||
      type.starts_with("!fir.heap")) {
    sum[addressOf(variableOf(value))] += factor;
  } else if (name == "arith.constant" &&
             !op->property("value").consumeInteger(10, number)) {
    sum[""] += factor * number;
  } else if (name == "fir.convert") {
    add(sum, operand(0), factor);
  } else if (name == "arith.addi" || name == "arith.subi") {
    add(sum, operand(0), factor);
    add(sum, operand(1), name == "arith.addi" ? factor : -factor);
  } else if (name == "fir.load") {
    sum[variableOf(operand(0))] += factor;
  } else if (name == "arith.xori" && definerOf(operand(1)) &&
             definerOf(operand(1))->property("value") == "true") {
    sum[".not. " + spell(operand(0))] += factor;
  } else {
    sum["%" + std::to_string(value)] += factor;
  }
}

std::string Lowered::spell(ArrayRef<ValueId> values) const {
  Sum sum;
  for (ValueId value : values)
    add(sum, value, 1);
  SmallVector<std::string> terms;
  for (const auto &[term, factor] : sum)
    if (factor != 0)
      terms.push_back(term.empty()  ? std::to_string(factor)
                      : factor == 1 ? term
                                    : std::to_string(factor) + " * " + term);
  return terms.empty() ? "0" : join(terms, " + ");
}

std::vector<ClauseText> Lowered::clausesOf(const Op &op) const {
  return spellClauses(op, [&](ValueId value, StringRef role) -> std::string {
    std::string text = spell(value);
    // The dialect stores an asterisk as -1.
    return text == "-1" && (role == "tile" || role == "static") ? "*" : text;
  });
}

} // namespace accfuzz::fortran
