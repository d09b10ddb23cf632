#include "generators/omp/Lists.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz::omp {

constexpr ListClause clauses[] = {
    {.keyword = "aligned", .variables = "aligned_vars", .array = "alignments"},
    {.keyword = "allocate",
     .variables = "allocate_vars",
     .partners = "allocator_vars"},
    {.keyword = "copyprivate",
     .variables = "copyprivate_vars",
     .array = "copyprivate_syms"},
    {.keyword = "depend", .variables = "depend_vars", .array = "depend_kinds"},
    {.keyword = "depend_iterated",
     .variables = "depend_iterated",
     .array = "depend_iterated_kinds"},
    {.keyword = "members", .variables = "members", .array = "members_index"},
    {.keyword = "nontemporal", .variables = "nontemporal_vars"},
    {.keyword = "has_device_addr", .variables = "has_device_addr_vars"},
    {.keyword = "host_eval", .variables = "host_eval_vars"},
    {.keyword = "in_reduction",
     .variables = "in_reduction_vars",
     .array = "in_reduction_syms",
     .optionalArray = "in_reduction_byref"},
    {.keyword = "linear",
     .variables = "linear_vars",
     .partners = "linear_step_vars",
     .array = "linear_var_types",
     .optionalArray = "linear_modifiers"},
    {.keyword = "map_entries", .variables = "map_vars"},
    {.keyword = "private",
     .variables = "private_vars",
     .array = "private_syms",
     .optionalArray = "private_maps",
     .modifier = "private_needs_barrier"},
    {.keyword = "reduction",
     .variables = "reduction_vars",
     .array = "reduction_syms",
     .optionalArray = "reduction_byref",
     .modifier = "reduction_mod"},
    {.keyword = "task_reduction",
     .variables = "task_reduction_vars",
     .array = "task_reduction_syms",
     .optionalArray = "task_reduction_byref"},
    {.keyword = "use_device_addr", .variables = "use_device_addr_vars"},
    {.keyword = "use_device_ptr", .variables = "use_device_ptr_vars"}};

ArrayRef<ListClause> listClauses() { return clauses; }

const ListClause &listClause(StringRef keyword) {
  return *std::ranges::find(clauses, keyword, &ListClause::keyword);
}

bool ListClause::hasEntryArguments(const Op &op) const {
  return any_of(op.spec->groupsOfRegion, [&](unsigned group) {
    return op.spec->operands[group].name == variables;
  });
}

const std::vector<StringRef> &opsWithLists() {
  static const std::vector<StringRef> ops{"omp.declare_mapper.info",
                                          "omp.declare_simd",
                                          "omp.distribute",
                                          "omp.interop.destroy",
                                          "omp.interop.init",
                                          "omp.interop.use",
                                          "omp.loop",
                                          "omp.map.info",
                                          "omp.parallel",
                                          "omp.scope",
                                          "omp.sections",
                                          "omp.simd",
                                          "omp.single",
                                          "omp.target",
                                          "omp.target_data",
                                          "omp.target_enter_data",
                                          "omp.target_exit_data",
                                          "omp.target_update",
                                          "omp.task",
                                          "omp.taskgroup",
                                          "omp.taskloop",
                                          "omp.taskloop.context",
                                          "omp.taskwait",
                                          "omp.teams",
                                          "omp.wsloop"};
  return ops;
}

std::vector<std::string> entryTypes(const Case &source, const Op &op) {
  std::vector<std::string> types;
  for (const ListClause &clause : clauses)
    if (clause.hasEntryArguments(op))
      append_range(types, source.typesOf(op.group(clause.variables)));
  return types;
}

} // namespace accfuzz::omp
