/// What the parts of `translate` share.

#ifndef ACCFUZZ_GENERATORS_FORTRAN_TRANSLATOR_H
#define ACCFUZZ_GENERATORS_FORTRAN_TRANSLATOR_H

#include "generators/fortran/Fortran.h"
#include "generators/fortran/Variables.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace accfuzz::fortran {

struct Line {
  std::string text;
  std::vector<Intent> intents = {};
};
using Lines = std::vector<Line>;

/// Appends `inner`, indented.
void nest(Lines &lines, Lines inner);

/// The directive `keyword`, with the clauses of all the ops that it stands for.
Line directive(llvm::StringRef keyword, std::vector<Intent> intents);

/// The op without its regions, and without what OpenACC forbids in any
/// directive: a clause twice for a device type, a fourth dimension of gangs.
Op legalDirective(const Op &op);

/// What surrounds a statement.
struct Context {
  /// The innermost compute construct, or nothing.
  llvm::StringRef compute = {};
  /// How many of gang, worker and vector are no longer allowed on a loop.
  unsigned levelsTaken = 0;
  unsigned loopDepth = 0;
};

class Translator {
public:
  explicit Translator(const Case &source);
  Source run();

private:
  // Translator.cpp
  Lines statements(const Op &parent, Context context);
  Lines statement(const Op &op, Context context);
  Lines nonAccOp(const Op &op, Context context);
  Intent intentFor(const Op &head, llvm::StringRef family,
                   bool literalsOnly = false);
  std::string integer(ValueId value, bool mustBeLiteral = false);
  std::string argument(ValueId value, llvm::StringRef role, bool literalsOnly);
  void routine(const Op &op);

  // Constructs.cpp
  Lines compute(const Op &op, Context context);
  Lines loop(const Op &op, Context context, Intent *combinedWith = nullptr);

  // Data.cpp
  /// The memory behind a value that data ops may have passed on.
  ValueId hostValue(ValueId value) const;
  std::vector<Section> sectionsOf(const Op &dataOp, const Variable &variable);
  /// Nothing is added if the directive names the variable already.
  void addData(Intent &intent, ValueId operand, Place place);
  void addData(Intent &intent, const Op &construct, llvm::StringRef group,
               Place place);
  Lines usesOf(const Op &construct, const Intent &intent);
  Lines dataDirective(const Op &op, Context context);
  Lines unusedDataOp(const Op &op, Context context);
  Lines cache(ValueId operand);
  void declare(llvm::ArrayRef<ValueId> operands, bool inModule);

  // Atomics.cpp
  Lines atomic(const Op &op);
  Intent atomicStatement(const Op &op, const Op &first, Lines &lines);

  const Case &source;
  llvm::DenseMap<ValueId, const Op *> definers;
  /// The results that some op takes, and those that a construct takes.
  llvm::DenseSet<ValueId> used, inClauses;
  llvm::DenseMap<ValueId, unsigned> literals;
  Variables locals, globals;
  /// Directives outside the executable part.
  Lines declares, moduleDeclares, routines;
  /// A subroutine has one `declare_enter` for all its directives.
  Intent declared{"acc.declare_enter", "declare"};
  llvm::DenseSet<ValueId> declaredValues;
  unsigned routineCount = 0;
};

} // namespace accfuzz::fortran

#endif // ACCFUZZ_GENERATORS_FORTRAN_TRANSLATOR_H
