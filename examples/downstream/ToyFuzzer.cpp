/// A libFuzzer target for a dialect: what it prints must read back the same.

#include "Toy.h"
#include "fuzzers/FuzzTarget.h"
#include "toy.grammar.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static accfuzz::FuzzTarget target({.grammar = &accfuzz::toyGrammar(),
                                     .registerDialects = toy::registerDialect},
                                    "roundtrip");
  return target.run(data, size);
}
