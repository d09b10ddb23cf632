/// Writes a compute construct with the clauses that its variables need.

#ifndef ACCFUZZ_GENERATORS_PROGRAM_COMPUTECONSTRUCT_H
#define ACCFUZZ_GENERATORS_PROGRAM_COMPUTECONSTRUCT_H

#include "generators/program/DataClause.h"
#include "generators/program/Kernel.h"

namespace accfuzz::program {

class ComputeConstruct {
public:
  ComputeConstruct(Function &out, Construct kind);

  /// Adds `if` and `self`, and returns whether they keep the work on the host.
  bool addConditions(Choices &choices);
  /// With no dimensions of gangs, a parallel construct gets one gang.
  void addLaunchSizes(Choices &choices, unsigned gangDimensions);
  /// Returns the loop's `combined` keyword.
  std::string makeCombined();
  /// Adds the clauses for a variable, and sets the name that the region uses.
  void addUse(Use &use);
  /// `default`, where the uses so far allow it.
  void addDefault(Choices &choices);
  void write(Choices &choices, Body body);

  Directive directive;
  Async async;

private:
  bool mayBeImplicit(const Use &use) const;
  void addDataClause(Use &use);

  Function &out;
  Construct kind;
  bool combined = false;
  bool fallsBack = false;
  bool hasImplicit = false;
  bool hasImplicitCopy = false;
  std::vector<DataClause> clauses;
  /// Operands of a `host_data` construct around this one.
  std::vector<Value> deviceAddresses;
};

} // namespace accfuzz::program

#endif // ACCFUZZ_GENERATORS_PROGRAM_COMPUTECONSTRUCT_H
