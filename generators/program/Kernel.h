/// A kernel is a nest of loops and the steps of its body. Each variable has one
/// role in it, and each role is race-free, so the kernel is too.

#ifndef ACCFUZZ_GENERATORS_PROGRAM_KERNEL_H
#define ACCFUZZ_GENERATORS_PROGRAM_KERNEL_H

#include "generators/program/Nest.h"
#include "generators/program/Variables.h"
#include <deque>
#include <functional>
#include <optional>

namespace accfuzz::program {

enum class Role {
  Read,
  Update,
  /// Every element of the section is written, and none is read.
  Overwrite,
  Scratch,
  Reduce,
  Private,
  Firstprivate,
  /// Written, but firstprivate because it is in no clause.
  ImplicitPrivate
};

struct Use {
  Variable *variable;
  Role role;
  /// The elements that the kernel touches.
  Section section;
  /// For its data clause.
  Choices choices;
  /// Where a private, firstprivate or reduction clause goes.
  bool onConstruct = false;
  size_t firstLoop = 0;
  size_t endLoop = 0;
  std::string recipe;
  /// What the code being written calls it.
  Value name;

  /// Adds the private, firstprivate or reduction clause.
  void privatize(Function &out, Directive &directive);
};

struct KernelContext {
  NestContext nest;
  /// The construct directly around the loops, if there is one.
  std::optional<Construct> construct;
  bool allowsImplicitPrivate = false;
};

class Kernel {
public:
  Kernel(Choices &record, const KernelContext &context, Variables &variables,
         Symbols &symbols);
  Kernel(const Kernel &) = delete;
  Kernel &operator=(const Kernel &) = delete;

  /// `combined` is the keyword for the outermost loop, or empty.
  void write(Function &out, const std::string &combined = "");
  VariableList variablesUsed() const;

  Nest nest;
  std::deque<Use> uses;
  /// The table is used through a value from outside the construct.
  bool hasImplicitTable = false;

private:
  /// Writes one step. A filter changes `Iteration::value`.
  using Step = std::function<void(Function &, Iteration &)>;

  // Kernel.cpp
  Use &use(Choices &choices, Kind kind, Role role, int size = -1);
  Element element(Function &out, const Use &use, const Value &ordinal) const;
  void writeSinks(Function &out, Iteration &iteration);

  // Filters.cpp
  Step planFilter(Choices &choices);
  Step planPrivate(Choices &choices, bool initialized);

  // Sinks.cpp
  Step planSink(Choices &choices);
  Step planReduction(Choices &choices);
  Step planAtomicUpdate(Choices &choices);
  Step planAtomicCapture(Choices &choices);
  Step planHistogram(Choices &choices);
  std::string atomicCondition(Choices &choices, Function &out) const;

  KernelContext context;
  Variables &variables;
  Symbols &symbols;
  Guard guard = Guard::None;
  std::vector<Step> filters, sinks;
};

} // namespace accfuzz::program

#endif // ACCFUZZ_GENERATORS_PROGRAM_KERNEL_H
