#include "generators/program/Program.h"

#include "generators/program/Generator.h"

namespace accfuzz {
namespace program {

void Generator::statement() {
  --statementsLeft;
  Choices record = input.takeRecord();
  Choices head = record.takePart();
  Statement kind = choose(head, policy::statements);
  // The last statement computes, so that what is around it has work to do.
  if (statementsLeft == 0)
    kind = Statement::Kernel;
  switch (kind) {
  case Statement::Kernel:
    kernel(record);
    break;
  case Statement::DataRegion:
    dataRegion(record);
    break;
  case Statement::Repeat:
  case Statement::Branch:
    control(record, kind);
    break;
  case Statement::Update:
    update(head);
    break;
  case Statement::Configure:
    configure(head);
    break;
  }
}

void Generator::children(Choices &choices) {
  for (unsigned count = choices.between(1, 3);
       count != 0 && statementsLeft != 0; --count)
    statement();
}

/// No queue is busy at either end, so it does not matter how often this runs.
void Generator::control(Choices &record, Statement kind) {
  Choices choices = record.takePart();
  queues.synchronize(choices, variables.all());
  auto body = [&] {
    children(choices);
    queues.synchronize(choices, variables.all());
  };
  if (kind == Statement::Repeat)
    main.repeat(2, [&](const Value &) { body(); });
  else
    main.region(StrCat("scf.if ",
                       main.number(choices, !choices.oneIn(4), "i1").name,
                       " {"),
                body);
}

void Generator::configure(Choices &choices) {
  if (choices.oneIn(3))
    main.line("acc.init");
  else
    main.line(
        Substitute("acc.set default_async($0)",
                   main.number(choices, choices.below(4), "i32").typed()));
}

static unsigned countStatements(Choices &choices) {
  if (!choices.hasBytes())
    return choose(choices, policy::statementCounts);
  unsigned count = 0;
  for (Choices rest = choices; rest.hasBytes() && count < policy::maxStatements;
       rest.takeRecord())
    ++count;
  return count;
}

std::string Generator::generate() {
  for (statementsLeft = countStatements(input); statementsLeft != 0;)
    statement();

  Choices simplest({});
  VariableList all = variables.all();
  queues.synchronize(simplest, all);
  for (Variable *variable : all) {
    if (variable->resident)
      directive(simplest, Directive(grammar, "update"), clause::updateSelf,
                {variable});
    if (variable->kind != Kind::Scratch)
      variables.print(*variable);
    if (variable->storage == Storage::Heap ||
        variable->storage == Storage::Dynamic)
      main.line("memref.dealloc " + variable->value.typed());
  }
  main.line("return");
  symbols.addFunction("main", {}, "", main, /*isPublic=*/true);
  return symbols.text();
}

} // namespace program

std::string generateProgram(Choices &choices, const Grammar &grammar) {
  return program::Generator(grammar, choices).generate();
}

} // namespace accfuzz
