#include "oracles/acc/Acc.h"

#include "generators/acc/AccRules.h"

const accfuzz::LinkedDialect &accfuzz::accDialect() {
  static const LinkedDialect dialect{.grammar = &accGrammar(),
                                     .callAccessors = callAccAccessors,
                                     .callQueries = callAccQueries,
                                     .callBuilders = callAccBuilders,
                                     .passRules = &accPassRules()};
  return dialect;
}
