/// Atomic reads, writes, updates and captures.

#include "generators/fortran/Translator.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz::fortran {

static bool isAtomicStatement(const Op &op) {
  return op.spec && !op.group("x").empty();
}

/// `first` is the statement that decides which variable a capture is about.
Intent Translator::atomicStatement(const Op &op, const Op &first,
                                   Lines &lines) {
  ValueId address = hostValue(first.group("x")[0]);
  VariableType type = VariableType::of(source.typeOf(address), "");
  if (!type.isNumeric())
    type.element = "integer";
  const Variable &x = locals.get(address, type);
  std::string target = x.firstElement();
  Intent intent{op.name, "atomic"};
  intent.operands.emplace_back("x", addressOf(x.name));

  if (op.name == "acc.atomic.read") {
    ArrayRef<ValueId> into = op.group("v");
    // An unused id, if the op would otherwise read `x` into itself.
    ValueId value = into.empty() || hostValue(into[0]) == address
                        ? source.values.size()
                        : hostValue(into[0]);
    const Variable &v = locals.get(value, {type.element});
    intent.operands.emplace_back("v", addressOf(v.name));
    lines.push_back({v.name + " = " + target});
  } else if (op.name == "acc.atomic.write") {
    intent.operands.emplace_back("expr", "3");
    lines.push_back({target + " = 3"});
  } else {
    bool multiplies = false;
    op.walkConst([&](const Op &inner) {
      multiplies |= StringRef(inner.name).starts_with("arith.mul");
    });
    lines.push_back({target + " = " + target + (multiplies ? " * 2" : " + 1")});
  }
  return intent;
}

Lines Translator::atomic(const Op &op) {
  StringRef kind = StringRef(op.name).rsplit('.').second;
  SmallVector<const Op *, 2> parts;
  op.walkConst([&](const Op &inner) {
    if (isAtomicStatement(inner))
      parts.push_back(&inner);
  });
  if (parts.size() != (kind == "capture" ? 2 : 1))
    return {};

  Intent intent = intentFor(op, "atomic");
  Lines body;
  for (const Op *part : parts) {
    Intent own = atomicStatement(*part, *parts[0], body);
    if (kind == "capture")
      intent.inner.push_back(std::move(own));
    else
      intent.operands = std::move(own.operands);
  }
  Lines lines{directive("atomic " + kind.str(), {intent})};
  append_range(lines, body);
  if (kind == "capture")
    lines.push_back({"!$acc end atomic"});
  return lines;
}

} // namespace accfuzz::fortran
