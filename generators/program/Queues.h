/// Chooses `async` and `wait`, so that no variable is used while another queue
/// may be working on it.

#ifndef ACCFUZZ_GENERATORS_PROGRAM_QUEUES_H
#define ACCFUZZ_GENERATORS_PROGRAM_QUEUES_H

#include "generators/program/Variables.h"

namespace accfuzz::program {

/// The `async` clauses of a construct, which its data ops repeat.
struct Async {
  struct Clause {
    std::string_view device;
    int queue;
    /// Empty for the keyword alone.
    Value operand;
  };
  std::vector<Clause> clauses;

  void addTo(Directive &directive) const;
};

class Queues {
public:
  Queues(Function &out, Variables &variables)
      : out(out), variables(variables) {}

  /// Gives the directive its `async` and `wait`, and orders it after earlier
  /// work on `used`.
  Async schedule(Choices &choices, Directive &directive,
                 const VariableList &used);
  /// Notes that queues have work on `used`.
  void markPending(const Async &async, const VariableList &used);
  /// Writes a wait directive if a queue may still be working on `used`.
  void synchronize(Choices &choices, const VariableList &used);

private:
  static constexpr int unnamed = -1;

  std::vector<Value> chooseWaitQueues(Choices &choices);
  void addWait(Choices &choices, Directive &directive);
  void clear();

  Function &out;
  Variables &variables;
  std::set<int> busy;
};

} // namespace accfuzz::program

#endif // ACCFUZZ_GENERATORS_PROGRAM_QUEUES_H
