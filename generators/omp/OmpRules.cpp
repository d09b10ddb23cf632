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
                           {"kernel_type", "generic"},
                           {"linear_modifiers", "unit"},
                           {"private_maps", "-1"},
                           {"reduction_byref", "false"},
                           {"schedule_mod", "none"},
                           {"task_reduction_byref", "false"}},
              .optionalOps = {"omp.alloc_shared_mem", "omp.atomic.compare",
                              "omp.declare_simd", "omp.dispatch", "omp.error",
                              "omp.free_shared_mem", "omp.fuse",
                              "omp.groupprivate", "omp.interop.destroy",
                              "omp.interop.init", "omp.interop.use",
                              "omp.iterator", "omp.scope", "omp.taskloop",
                              "omp.taskloop.context", "omp.taskloop.wrapper",
                              "omp.unroll_full", "omp.unroll_partial"}};
    for (auto *part : {ompClauseRules, ompMapRules, ompDeclarationRules,
                       ompConstructRules, ompLoopRules, ompCanonicalLoopRules,
                       ompStandaloneRules, ompDefectRules, ompEntryBlockRules})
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
