#include "generators/program/Function.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <functional>

namespace accfuzz::program {

bool isFloat(std::string_view type) { return type.starts_with('f'); }

unsigned widthOf(std::string_view type) {
  return type == "index" ? 64 : std::stoi(std::string(type.substr(1)));
}

std::string elementOf(const Value &memref) {
  size_t end = memref.type.find_first_of(",>");
  size_t begin = memref.type.find_last_of("<x", end) + 1;
  return memref.type.substr(begin, end - begin);
}

static std::string join(const std::vector<Value> &values, auto show) {
  std::string text;
  for (const Value &value : values)
    absl::StrAppend(&text, text.empty() ? "" : ", ", std::invoke(show, value));
  return text;
}

std::string namesOf(const std::vector<Value> &values) {
  return join(values, &Value::name);
}

std::string typesOf(const std::vector<Value> &values) {
  return join(values, &Value::type);
}

std::string argumentsOf(const std::vector<Value> &values) {
  return join(values, [](auto &one) { return one.name + ": " + one.type; });
}

Value Function::fresh(std::string type) {
  return {StrCat("%", values++), std::move(type)};
}

void Function::line(const std::string &text) {
  std::string &out = writesStart ? start : rest;
  out.append(size_t{2} * (text.starts_with('^') ? depth - 1 : depth), ' ');
  absl::StrAppend(&out, text, "\n");
}

Value Function::define(std::string type, const std::string &text) {
  Value result = fresh(std::move(type));
  line(StrCat(result.name, " = ", text));
  return result;
}

void Function::region(const std::string &head, Body body,
                      const std::string &tail) {
  line(head);
  ++depth;
  body();
  --depth;
  line(tail);
}

void Function::atStart(Body body) {
  if (writesStart) {
    body();
    return;
  }
  llvm::SaveAndRestore redirected(writesStart, true);
  llvm::SaveAndRestore outermost(depth, 1U);
  body();
}

Value Function::literal(int64_t value, const std::string &type) {
  if (type == "i1")
    return define(type,
                  value & 1 ? "arith.constant true" : "arith.constant false");
  if (isFloat(type))
    return define(type, Substitute("arith.constant $0.0 : $1", value, type));
  return define(type,
                Substitute("arith.constant $0 : $1",
                           llvm::SignExtend64(value, widthOf(type)), type));
}

Value Function::constant(int64_t value, const std::string &type) {
  // Inside a region at the start, a definition would dominate nothing else.
  if (writesStart && depth > 1)
    return literal(value, type);
  Value &known = constants[{value, type}];
  if (!known)
    atStart([&] { known = literal(value, type); });
  return known;
}

Value Function::number(Choices &choices, int64_t value,
                       const std::string &type) {
  Spelling spelling = choose(choices, policy::spellings);
  if (spelling == Spelling::Local)
    return literal(value, type);
  Value result = constant(value, type);
  if (spelling == Spelling::Opaque)
    atStart([&] {
      Value cell = alloca(StrCat("memref<", type, ">"));
      store(result, {cell});
      result =
          define(type, StrCat("memref.load ", cell.name, "[] : ", cell.type));
    });
  return result;
}

Value Function::binary(std::string_view op, const Value &left,
                       const Value &right) {
  return define(left.type, StrCat("arith.", std::string(op), " ", left.name,
                                  ", ", right.typed()));
}

Value Function::binary(std::string_view op, const Value &left, int64_t right) {
  bool neutral = right == 0 ? op == "addi" || op == "subi"
                            : right == 1 && (op == "muli" || op == "divsi");
  return neutral ? left : binary(op, left, constant(right, left.type));
}

Value Function::compare(const char *predicate, const Value &left,
                        int64_t right) {
  return define("i1", Substitute("arith.cmpi $0, $1, $2", predicate, left.name,
                                 constant(right, left.type).typed()));
}

Value Function::convert(const Value &value, const std::string &type) {
  if (value.type == type)
    return value;
  const char *op = "trunci";
  if (isFloat(type))
    op = "sitofp";
  else if (type == "index" || value.type == "index")
    op = "index_cast";
  else if (widthOf(type) > widthOf(value.type))
    op = "extsi";
  return define(type, Substitute("arith.$0 $1 to $2", op, value.typed(), type));
}

Value Function::alloca(const std::string &type) {
  return define(type, StrCat("memref.alloca() : ", type));
}

Value Function::load(const Element &place) {
  return define(elementOf(place.memref),
                Substitute("memref.load $0[$1] : $2", place.memref.name,
                           place.indices, place.memref.type));
}

void Function::store(const Value &value, const Element &place) {
  line(Substitute("memref.store $0, $1[$2] : $3", value.name, place.memref.name,
                  place.indices, place.memref.type));
}

void Function::repeat(int64_t count,
                      llvm::function_ref<void(const Value &)> body) {
  std::string bounds =
      Substitute("$0 to $1 step $2", constant(0, "index").name,
                 constant(count, "index").name, constant(1, "index").name);
  Value index = fresh("index");
  region(Substitute("scf.for $0 = $1 {", index.name, bounds),
         [&] { body(index); });
}

} // namespace accfuzz::program
