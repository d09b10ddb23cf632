/// A RapidCheck property over a pass. To see it fail:
///   swap_property 'swap-operands{op=arith.subi}'

#include "Toy.h"
#include "fuzzers/Properties.h"
#include "oracles/acc/Acc.h"
#include <rapidcheck.h>

using namespace accfuzz;

int main(int argc, char **argv) {
  toy::registerSwapOperands();
  std::string pass = argc > 1 ? argv[1] : "swap-operands";
  Session session(accDialect());
  return !rc::check(pass + " keeps what a program computes", [&] {
    Sample program = *arbitrarySample(session.grammar, InputKind::Program);
    assertPassIsSound(session, pass, program);
  });
}
