#include "generators/program/Symbols.h"

#include "llvm/Support/MathExtras.h"

namespace accfuzz::program {

Reduction chooseReduction(Choices &choices, const std::string &type) {
  if (type == "i1")
    return choices.pick<Reduction>(
        {{"land", "andi"}, {"lor", "ori"}, {"eqv", "xori"}, {"neqv", "xori"}});
  if (isFloat(type))
    return choices.pick<Reduction>({{"add", "addf"},
                                    {"mul", "mulf"},
                                    {"max", "maximumf"},
                                    {"min", "minimumf"}});
  return choices.pick<Reduction>({{"add", "addi"},
                                  {"mul", "muli"},
                                  {"max", "maxsi"},
                                  {"min", "minsi"},
                                  {"iand", "andi"},
                                  {"ior", "ori"},
                                  {"xor", "xori"}});
}

Value combine(Function &out, const Reduction &reduction, const Value &left,
              const Value &right) {
  if (reduction.name == "eqv")
    return out.define(
        "i1", StrCat("arith.cmpi eq, ", left.name, ", ", right.typed()));
  return out.binary(reduction.op, left, right);
}

static Value identity(Function &out, std::string_view name,
                      const std::string &type) {
  if ((name == "max" || name == "min") && isFloat(type)) {
    const char *infinity = type == "f32" ? "F800000" : "FF0000000000000";
    return out.define(type,
                      Substitute("arith.constant 0x$0$1 : $2",
                                 name == "max" ? "F" : "7", infinity, type));
  }
  if (name == "max" || name == "min")
    return out.constant(name == "max" ? llvm::minIntN(widthOf(type))
                                      : llvm::maxIntN(widthOf(type)),
                        type);
  if (name == "iand" || name == "land" || name == "eqv")
    return out.constant(-1, type);
  return out.constant(name == "mul" ? 1 : 0, type);
}

static std::string symbolFor(const std::string &stem, const std::string &type) {
  size_t begin = type.find('<') + 1;
  return StrCat("@", stem, "_", type.substr(begin, type.size() - begin - 1));
}

static std::string allocatingInit(const std::string &type) {
  return Substitute(R"(init {
^bb0(%original: $0):
  %copy = memref.alloca() : $0
  acc.yield %copy : $0
})",
                    type);
}

std::string Symbols::privateRecipe(const std::string &type) {
  std::string name = symbolFor("private", type);
  if (isNew(name))
    add(Substitute("acc.private.recipe $0 : $1 $2", name, type,
                   allocatingInit(type)));
  return name;
}

std::string Symbols::firstprivateRecipe(const std::string &type) {
  std::string name = symbolFor("firstprivate", type);
  if (isNew(name))
    add(Substitute(R"(acc.firstprivate.recipe $0 : $1 $2 copy {
^bb0(%original: $1, %copy: $1):
  memref.copy %original, %copy : $1 to $1
  acc.terminator
})",
                   name, type, allocatingInit(type)));
  return name;
}

std::string Symbols::reductionRecipe(const Reduction &reduction,
                                     const std::string &element) {
  std::string type = StrCat("memref<", element, ">");
  std::string name = symbolFor(std::string(reduction.name), type);
  if (!isNew(name))
    return name;
  Function init(grammar);
  Value copy = init.alloca(type);
  init.store(identity(init, reduction.name, element), {copy});
  init.line("acc.yield " + copy.typed());

  Function combiner(grammar);
  Element total = {{"%total", type}};
  Value left = combiner.load(total);
  Value right = combiner.load({{"%part", type}});
  combiner.store(combine(combiner, reduction, left, right), total);
  add(Substitute(R"(acc.reduction.recipe $0 : $1 reduction_operator<$2> init {
^bb0(%original: $1):
$3} combiner {
^bb0(%total: $1, %part: $1):
$4  acc.yield %total : $1
})",
                 name, type, std::string(reduction.name), init.text(),
                 combiner.text()));
  return name;
}

void Symbols::print(Function &out, const char *function, const Value &value) {
  if (isNew(function))
    add(Substitute("func.func private @$0($1)", function, value.type));
  out.line(Substitute("func.call @$0($1) : ($2) -> ()", function, value.name,
                      value.type));
}

Value Symbols::readTable(Function &out, const Value &value, bool fromStart) {
  if (isNew("table"))
    add("memref.global \"private\" constant @table : memref<4xi64> = "
        "dense<[11, -5, 23, 2]>");
  Value table;
  auto get = [&] {
    table =
        out.define("memref<4xi64>", "memref.get_global @table : memref<4xi64>");
  };
  if (fromStart)
    out.atStart(get);
  else
    get();
  return out.load(
      {table, out.convert(out.binary("andi", value, 3), "index").name});
}

void Symbols::addFunction(const std::string &name,
                          const std::vector<Value> &arguments,
                          const std::string &rest, const Function &body,
                          bool isPublic) {
  add(Substitute("func.func $0@$1($2)$3 {\n$4}", isPublic ? "" : "private ",
                 name, argumentsOf(arguments), rest, body.text()));
}

std::string Symbols::addRoutine(const std::string &function,
                                Directive routine) {
  routine.set("sym_name", StrCat("\"", function, "_info\""));
  routine.set("func_name", "@" + function);
  add(routine.text());
  return Substitute("acc.routine_info = #acc.routine_info<[@$0_info]>",
                    function);
}

std::string Symbols::leaf(Choices &choices, bool mayNest) {
  Callee kind = choose(choices, policy::callees);
  Function out(grammar);
  Value argument = out.fresh("i64");
  Value value = out.binary("muli", argument, choices.between(2, 9));
  if (mayNest && choices.oneIn(odds::nestedCall))
    value = out.define("i64", Substitute("func.call @$0($1) : (i64) -> i64",
                                         leaf(choices, false), value.name));
  else if (choices.oneIn(odds::nestedCall))
    value = out.binary("addi", value, readTable(out, argument, false));
  out.line("return " + value.typed());

  std::string name = freshName("leaf");
  std::string rest = " -> i64";
  if (kind != Callee::Plain) {
    Directive routine(grammar, "routine");
    routine.addKeyword("seq", anyDevice);
    // A bound function computes the same, so that the program still has one
    // answer. It is public, since a string does not count as a use.
    bool bySymbol = kind == Callee::BoundBySymbol;
    if (kind != Callee::Routine)
      for (std::string_view device : chooseDevices(choices)) {
        std::string bound = StrCat(name, "_", std::string(device));
        addFunction(bound, {argument}, rest, out, /*isPublic=*/true);
        std::string attribute = bySymbol ? "bindIdName" : "bindStrName";
        routine.append(attribute,
                       bySymbol ? "@" + bound : StrCat("\"", bound, "\""));
        routine.addKeyword(attribute + "DeviceType", device);
        bySymbol ^= choices.oneIn(2);
      }
    rest += StrCat(" attributes {", addRoutine(name, routine), "}");
  }
  addFunction(name, {argument}, rest, out);
  return name;
}

} // namespace accfuzz::program
