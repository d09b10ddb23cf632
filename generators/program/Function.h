/// Writes the text of one function, an op at a time.

#ifndef ACCFUZZ_GENERATORS_PROGRAM_FUNCTION_H
#define ACCFUZZ_GENERATORS_PROGRAM_FUNCTION_H

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "generators/grammar/Grammar.h"
#include "generators/program/Policy.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>
#include <string>

namespace accfuzz::program {

using absl::StrCat;
using absl::Substitute;
using Body = llvm::function_ref<void()>;

struct Value {
  std::string name;
  std::string type;

  explicit operator bool() const { return !name.empty(); }
  std::string typed() const { return StrCat(name, " : ", type); }
};

/// A memref and the indices of one element, such as `%3[%7]`.
struct Element {
  Value memref;
  std::string indices = {};
};

bool isFloat(std::string_view type);
unsigned widthOf(std::string_view type);
std::string elementOf(const Value &memref);
std::string namesOf(const std::vector<Value> &values);
std::string typesOf(const std::vector<Value> &values);
/// `%0: i32, %1: f32`, for a function or a block.
std::string argumentsOf(const std::vector<Value> &values);

class Function {
public:
  explicit Function(const Grammar &grammar) : grammar(grammar) {}

  /// A name that nothing defines yet, for an argument.
  Value fresh(std::string type);
  std::string freshBlock() { return StrCat("^bb", ++blocks); }

  void line(const std::string &text);
  Value define(std::string type, const std::string &text);
  /// Writes `head`, then `body` indented, then `tail`.
  void region(const std::string &head, Body body,
              const std::string &tail = "}");
  /// Writes at the function's start, where the results dominate everything.
  void atStart(Body body);

  Value constant(int64_t value, const std::string &type = "i64");
  /// The same number, but perhaps defined here, or hidden from folding.
  Value number(Choices &choices, int64_t value, const std::string &type);
  /// A `number` of any integer type that a clause accepts.
  Value anyInteger(Choices &choices, int value) {
    return number(choices, value, choices.pick({"i32", "i64", "index"}));
  }
  /// An op of the arith dialect, such as `addi`.
  Value binary(std::string_view op, const Value &left, const Value &right);
  Value binary(std::string_view op, const Value &left, int64_t right);
  Value compare(const char *predicate, const Value &left, int64_t right);
  /// From an integer or index to any scalar type, keeping the sign.
  Value convert(const Value &value, const std::string &type);

  Value alloca(const std::string &type);
  Value load(const Element &place);
  void store(const Value &value, const Element &place);
  /// An `scf.for` from 0 up to `count`.
  void repeat(int64_t count, llvm::function_ref<void(const Value &)> body);

  std::string text() const { return start + rest; }

  const Grammar &grammar;

private:
  Value literal(int64_t value, const std::string &type);

  std::string start, rest;
  bool writesStart = false;
  unsigned depth = 1;
  unsigned values = 0;
  unsigned blocks = 0;
  std::map<std::pair<int64_t, std::string>, Value> constants;
};

} // namespace accfuzz::program

#endif // ACCFUZZ_GENERATORS_PROGRAM_FUNCTION_H
