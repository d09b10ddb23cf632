/// What a program holds beside `@main`: globals, recipes and functions.

#ifndef ACCFUZZ_GENERATORS_PROGRAM_SYMBOLS_H
#define ACCFUZZ_GENERATORS_PROGRAM_SYMBOLS_H

#include "generators/program/Directive.h"
#include <set>

namespace accfuzz::program {

struct Reduction {
  /// As `reduction_operator` spells it.
  std::string_view name;
  std::string_view op;
};

/// An operator that suits the type.
Reduction chooseReduction(Choices &choices, const std::string &type);
Value combine(Function &out, const Reduction &reduction, const Value &left,
              const Value &right);

/// Each method that gives a symbol writes its definition the first time.
class Symbols {
public:
  explicit Symbols(const Grammar &grammar) : grammar(grammar) {}

  std::string freshName(const char *stem) { return StrCat(stem, ++count); }
  void add(const std::string &definition) { definitions += definition + "\n"; }
  const std::string &text() const { return definitions; }

  std::string privateRecipe(const std::string &type);
  std::string firstprivateRecipe(const std::string &type);
  std::string reductionRecipe(const Reduction &reduction,
                              const std::string &element);

  /// Calls a function of mlir_c_runner_utils.
  void print(Function &out, const char *function, const Value &value = {});
  /// An element of a constant global, chosen by `value`.
  Value readTable(Function &out, const Value &value, bool fromStart);
  /// A new pure function from i64 to i64 that the device may call.
  std::string leaf(Choices &choices, bool mayNest = true);

  void addFunction(const std::string &name, const std::vector<Value> &arguments,
                   const std::string &rest, const Function &body,
                   bool isPublic = false);
  /// Writes the `acc.routine` and gives the attribute that refers to it.
  std::string addRoutine(const std::string &function, Directive routine);

  const Grammar &grammar;

private:
  bool isNew(const std::string &name) { return known.insert(name).second; }

  std::string definitions;
  std::set<std::string> known;
  unsigned count = 0;
};

} // namespace accfuzz::program

#endif // ACCFUZZ_GENERATORS_PROGRAM_SYMBOLS_H
