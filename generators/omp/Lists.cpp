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
    {.keyword = "linear",
     .variables = "linear_vars",
     .partners = "linear_step_vars",
     .array = "linear_var_types"},
    {.keyword = "members", .variables = "members", .array = "members_index"},
    {.keyword = "nontemporal", .variables = "nontemporal_vars"},
    {.keyword = "has_device_addr",
     .variables = "has_device_addr_vars",
     .hasBlockArgs = true},
    {.keyword = "host_eval",
     .variables = "host_eval_vars",
     .hasBlockArgs = true},
    {.keyword = "in_reduction",
     .variables = "in_reduction_vars",
     .array = "in_reduction_syms",
     .optionalArray = "in_reduction_byref",
     .hasBlockArgs = true},
    {.keyword = "map_entries", .variables = "map_vars", .hasBlockArgs = true},
    {.keyword = "private",
     .variables = "private_vars",
     .array = "private_syms",
     .optionalArray = "private_maps",
     .modifier = "private_needs_barrier",
     .hasBlockArgs = true},
    {.keyword = "reduction",
     .variables = "reduction_vars",
     .array = "reduction_syms",
     .optionalArray = "reduction_byref",
     .modifier = "reduction_mod",
     .hasBlockArgs = true},
    {.keyword = "task_reduction",
     .variables = "task_reduction_vars",
     .array = "task_reduction_syms",
     .optionalArray = "task_reduction_byref",
     .hasBlockArgs = true},
    {.keyword = "use_device_addr",
     .variables = "use_device_addr_vars",
     .hasBlockArgs = true},
    {.keyword = "use_device_ptr",
     .variables = "use_device_ptr_vars",
     .hasBlockArgs = true}};

ArrayRef<ListClause> listClauses() { return clauses; }

const ListClause &listClause(StringRef keyword) {
  return *std::ranges::find(clauses, keyword, &ListClause::keyword);
}

bool ListClause::hasEntryArguments(const Op &op) const {
  // The region of a `target_data` runs on the host, with the originals.
  return hasBlockArgs && !op.regions.empty() &&
         !(variables == "map_vars" && op.name != "omp.target");
}

const std::vector<StringRef> &opsWithLists() {
  static const std::vector<StringRef> ops{"omp.declare_mapper.info",
                                          "omp.distribute",
                                          "omp.loop",
                                          "omp.map.info",
                                          "omp.parallel",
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
