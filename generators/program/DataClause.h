/// Writes a data clause as its entry op and its exit op.

#ifndef ACCFUZZ_GENERATORS_PROGRAM_DATACLAUSE_H
#define ACCFUZZ_GENERATORS_PROGRAM_DATACLAUSE_H

#include "generators/program/Queues.h"

namespace accfuzz::program {

/// How a clause is spelled in the dialect. An empty op is left out.
struct ClauseOps {
  std::string_view clause, entry, exit;
};

namespace clause {
constexpr ClauseOps copy = {"copy", "copyin", "copyout"};
constexpr ClauseOps copyin = {"copyin", "copyin", "delete"};
constexpr ClauseOps copyout = {"copyout", "create", "copyout"};
constexpr ClauseOps create = {"create", "create", "delete"};
constexpr ClauseOps present = {"present", "present", "delete"};
constexpr ClauseOps noCreate = {"no_create", "nocreate", "delete"};
constexpr ClauseOps deviceptr = {"deviceptr", "deviceptr", ""};
constexpr ClauseOps useDevice = {"use_device", "use_device", ""};
constexpr ClauseOps enterCopyin = {"copyin", "copyin", ""};
constexpr ClauseOps enterCreate = {"create", "create", ""};
constexpr ClauseOps exitCopyout = {"copyout", "getdeviceptr", "copyout"};
constexpr ClauseOps exitDelete = {"delete", "getdeviceptr", "delete"};
constexpr ClauseOps updateDevice = {"update_device", "update_device", ""};
constexpr ClauseOps updateSelf = {"update_self", "getdeviceptr", "update_host"};
} // namespace clause

struct DataClause {
  ClauseOps ops;
  const Variable *variable;
  /// For a matrix, whole rows.
  Section section;
  Async async = {};
  bool structured = true;
  /// `zero` or `readonly`.
  std::string modifier = {};

  /// Writes the entry op, on the variable or else on `source`.
  Value enter(Choices &choices, Function &out, const Value &source = {});
  void exit(Function &out) const;

  Value result = {};
  std::vector<Value> bounds = {};
};

/// Writes `acc.update`, `acc.enter_data` or `acc.exit_data` with one clause for
/// the variables' current sections. The caller orders it after pending work.
void writeDataDirective(Choices &choices, Function &out, Directive directive,
                        const ClauseOps &ops, const VariableList &variables,
                        const Async &async = {});

/// Writes `acc.private`, `acc.firstprivate` or `acc.reduction`.
Value writePrivate(Function &out, std::string_view kind, const Value &variable,
                   const std::string &recipe);

} // namespace accfuzz::program

#endif // ACCFUZZ_GENERATORS_PROGRAM_DATACLAUSE_H
