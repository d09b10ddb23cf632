#include "generators/omp/OmpRules.h"

#include "generators/grammar/Embedded.h"
#include "generators/syntax/Atomics.h"
#include "llvm/ADT/STLExtras.h"

namespace accfuzz {

const Rules &ompRules() {
  static const Rules rules = [] {
    Rules all{.typeInterfaces = {{"PointerLikeType", "MemRefType"},
                                 {"PointerLikeType", "LLVMPointerType"}},
              .ops = atomicRules({.read = "omp.atomic.read",
                                  .write = "omp.atomic.write",
                                  .update = "omp.atomic.update",
                                  .capture = "omp.atomic.capture"}),
              .directives = ompDirectiveRules(),
              .defaults = {{"collapse_num_loops", "1 : i64"},
                           {"hint", "0 : i64"},
                           {"in_reduction_byref", "false"},
                           {"private_maps", "-1"},
                           {"reduction_byref", "false"},
                           {"schedule_mod", "#omp<sched_mod none>"},
                           {"task_reduction_byref", "false"}}};
    for (auto *part : {ompClauseRules, ompMapRules, ompDeclarationRules,
                       ompConstructRules, ompLoopRules, ompCanonicalLoopRules,
                       ompDefectRules, ompEntryBlockRules})
      llvm::append_range(all.ops, part());
    return all;
  }();
  return rules;
}

const Grammar &ompGrammar() {
  static const std::unique_ptr<Grammar> grammar =
      Grammar::load(embeddedGrammars().at("omp.grammar"), ompRules());
  return *grammar;
}

} // namespace accfuzz
