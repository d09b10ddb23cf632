/// The state of the program being written, and its kinds of statement.

#ifndef ACCFUZZ_GENERATORS_PROGRAM_GENERATOR_H
#define ACCFUZZ_GENERATORS_PROGRAM_GENERATOR_H

#include "generators/program/DataClause.h"

namespace accfuzz::program {

class Generator {
public:
  Generator(const Grammar &grammar, Choices &choices)
      : grammar(grammar), input(choices) {}
  std::string generate();

private:
  // Program.cpp
  void statement();
  void children(Choices &choices);
  void control(Choices &record, Statement kind);
  void configure(Choices &choices);

  // DataStatements.cpp
  void dataRegion(Choices &record);
  void structuredData(Choices &choices, const VariableList &list,
                      Lifetime lifetime, Body body);
  void unstructuredData(Choices &choices, const VariableList &list,
                        Lifetime lifetime, Body body);
  void directive(Choices &choices, Directive op, const ClauseOps &ops,
                 const VariableList &list);
  void update(Choices &choices);
  /// Brings resident variables to the host for `body`, and back afterwards.
  void onHost(Choices &choices, const VariableList &list, Body body);

  // KernelStatement.cpp
  void kernel(Choices &record);

  const Grammar &grammar;
  Choices &input;
  unsigned statementsLeft = 0;
  Symbols symbols{grammar};
  Function main{grammar};
  Variables variables{main, symbols};
  Queues queues{main, variables};
};

} // namespace accfuzz::program

#endif // ACCFUZZ_GENERATORS_PROGRAM_GENERATOR_H
