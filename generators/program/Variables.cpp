#include "generators/program/Variables.h"

#include "generators/acc/AccRules.h"
#include "llvm/ADT/STLExtras.h"

namespace accfuzz::program {

Element Variable::at(Function &out, const Value &memref, const Value &index,
                     int offset) const {
  if (rank == 0)
    return {memref};
  Value linear = out.binary("addi", out.convert(index, "index"), offset);
  if (rank == 1)
    return {memref, linear.name};
  Value row = out.binary("divui", linear, rowSize);
  return {memref,
          StrCat(row.name, ", ", out.binary("remui", linear, rowSize).name)};
}

Value Variable::getGlobal(Function &out) const {
  return out.define(
      value.type, Substitute("memref.get_global @$0 : $1", symbol, value.type));
}

Variable &Variables::pick(Choices &choices, Kind kind,
                          const VariableList &taken) {
  for (unsigned slot = choices.pick({0, 0, 1});; ++slot) {
    Variable &variable = slots[{kind, slot}];
    if (llvm::is_contained(taken, &variable))
      continue;
    variable.kind = kind;
    if (!variable.value)
      main.atStart([&] { declare(choices, variable); });
    return variable;
  }
}

VariableList Variables::all() {
  VariableList list;
  for (Variable &variable : llvm::make_second_range(slots))
    list.push_back(&variable);
  return list;
}

static std::string chooseElement(Choices &choices, Kind kind) {
  if (kind == Kind::Real)
    return choices.pick({"f64", "f32"});
  if (kind == Kind::Logical)
    return "i1";
  return std::string(choose(choices, policy::integerTypes));
}

static std::string initialValue(const Variable &variable, int seed) {
  if (variable.kind == Kind::Logical)
    return seed % 2 ? "true" : "false";
  if (variable.rank == 0)
    return StrCat(seed, variable.kind == Kind::Real ? ".5" : "");
  std::string text;
  for (int index = 0; index < arraySize; ++index) {
    bool startsRow = variable.rank == 2 && index % rowSize == 0;
    const char *separator = startsRow ? "], [" : ", ";
    absl::StrAppend(&text, index == 0 ? "" : separator, seed + 3 * index);
  }
  return variable.rank == 2 ? StrCat("[[", text, "]]") : StrCat("[", text, "]");
}

void Variables::declare(Choices &choices, Variable &variable) {
  std::string element = chooseElement(choices, variable.kind);
  if (variable.kind == Kind::Array) {
    variable.storage = choose(choices, policy::arrayStorage);
    variable.rank = variable.storage == Storage::Matrix ? 2 : 1;
  } else if (variable.kind == Kind::Scratch) {
    variable.rank = 1;
  } else if (variable.kind == Kind::Temporary) {
    variable.rank = choices.oneIn(4) ? 1 : 0;
  } else {
    variable.storage = choose(choices, policy::scalarStorage);
  }
  std::array shapes = {std::string(), StrCat(arraySize, "x"),
                       StrCat(arraySize / rowSize, "x", rowSize, "x")};
  std::string type = StrCat("memref<", shapes[variable.rank], element, ">");
  std::string dynamicType = StrCat("memref<?x", element, ">");
  Value &value = variable.value;
  int seed = choices.between(1, 40);

  switch (variable.storage) {
  case Storage::Global:
  case Storage::Matrix:
  case Storage::Declared:
  case Storage::View:
    variable.symbol = symbols.freshName("global");
    variable.resident = variable.storage == Storage::Declared;
    variable.hasDynamicReference = variable.resident;
    symbols.add(Substitute(
        "memref.global \"private\" @$0 : $1 = dense<$2>$3", variable.symbol,
        type, initialValue(variable, seed),
        variable.resident ? " {acc.declare = " +
                                declareAttribute(main.grammar, "copyin") + "}"
                          : ""));
    value.type = type;
    value = variable.getGlobal(main);
    if (variable.storage == Storage::View) {
      value = main.define(dynamicType, StrCat("memref.cast ", value.typed(),
                                              " to ", dynamicType));
      variable.symbol.clear();
    }
    return;
  case Storage::Stack:
    value = main.alloca(type);
    break;
  case Storage::Heap:
    value = main.define(type, "memref.alloc() : " + type);
    break;
  case Storage::Dynamic:
    type = dynamicType;
    value = main.define(type, Substitute("memref.alloc($0) : $1",
                                         main.constant(arraySize, "index").name,
                                         type));
    break;
  }
  if (variable.kind == Kind::Real)
    main.store(main.define(element, Substitute("arith.constant $0.5 : $1", seed,
                                               element)),
               {value});
  else if (variable.rank == 0)
    main.store(main.constant(seed, element), {value});
  else if (variable.kind != Kind::Scratch)
    main.repeat(arraySize, [&](const Value &index) {
      main.store(main.binary("addi", main.convert(index, element), seed),
                 {value, index.name});
    });
}

void Variables::print(const Variable &variable) {
  auto printElement = [&](const Value &index) {
    Value element = main.load(variable.at(main, variable.value, index));
    if (isFloat(element.type))
      symbols.print(main, element.type == "f32" ? "printF32" : "printF64",
                    element);
    else
      symbols.print(main, "printI64", main.convert(element, "i64"));
  };
  if (variable.rank == 0)
    printElement({});
  else
    main.repeat(arraySize, [&](const Value &index) {
      printElement(index);
      symbols.print(main, "printComma");
    });
  symbols.print(main, "printNewline");
}

} // namespace accfuzz::program
