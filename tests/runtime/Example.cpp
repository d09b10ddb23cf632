#include "tests/runtime/Example.h"

#include "absl/strings/str_replace.h"
#include <regex>

namespace accfuzz::test {

static const char *const prelude = R"(
!A = memref<4xi64>
!S = memref<i64>
func.func private @printI64(i64)
func.func private @printComma()
memref.global @a : !A = dense<[1, 2, 3, 4]>
memref.global @s : !S = dense<10>
acc.private.recipe @private : !S init {
^bb0(%original: !S):
  %copy = memref.alloca() : !S
  acc.yield %copy : !S
}
acc.firstprivate.recipe @first : !S init {
^bb0(%original: !S):
  %copy = memref.alloca() : !S
  acc.yield %copy : !S
} copy {
^bb0(%original: !S, %copy: !S):
  memref.copy %original, %copy : !S to !S
  acc.terminator
}
acc.reduction.recipe @sum : !S reduction_operator<add> init {
^bb0(%original: !S):
  %copy = memref.alloca() : !S
  %zero = arith.constant 0 : i64
  memref.store %zero, %copy[] : !S
  acc.yield %copy : !S
} combiner {
^bb0(%total: !S, %part: !S):
  %x = memref.load %total[] : !S
  %y = memref.load %part[] : !S
  %z = arith.addi %x, %y : i64
  memref.store %z, %total[] : !S
  acc.yield %total : !S
}
func.func @bump(%a: !A, %i: index) {
  %ten = arith.constant 10 : i64
  %x = memref.load %a[%i] : !A
  %y = arith.addi %x, %ten : i64
  memref.store %y, %a[%i] : !A
  return
}
func.func @inc(%s: !S) {
  %one = arith.constant 1 : i64
  %x = memref.load %s[] : !S
  %y = arith.addi %x, %one : i64
  memref.store %y, %s[] : !S
  return
}
)";

static const char *const mainFunction = R"(
func.func @main() {
  %a = memref.get_global @a : !A
  %s = memref.get_global @s : !S
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %true = arith.constant true
  %false = arith.constant false
  BODY
  scf.for %printed = %c0 to %c4 step %c1 {
    %element = memref.load %a[%printed] : !A
    func.call @printI64(%element) : (i64) -> ()
    func.call @printComma() : () -> ()
  }
  %scalar = memref.load %s[] : !S
  func.call @printI64(%scalar) : (i64) -> ()
  return
})";

std::string example(const std::string &body, const std::string &symbols) {
  static const std::regex bump(R"(BUMP\((.*?)\))");
  static const std::regex inc(R"(INC\((.*?)\))");
  std::string expanded = absl::StrReplaceAll(
      std::regex_replace(
          std::regex_replace(body, bump,
                             "func.call @bump($1) : (!A, index) -> ()"),
          inc, "func.call @inc($1) : (!S) -> ()"),
      {{"EACH_I", "control(%i : index) = (%c0 : index) to (%c4 : index) step "
                  "(%c1 : index)"},
       {"INDEPENDENT", "attributes {independent = [#acc.device_type<none>]}"},
       {"SEQ", "attributes {seq = [#acc.device_type<none>]}"}});
  return prelude + symbols +
         absl::StrReplaceAll(mainFunction, {{"BODY", expanded}});
}

std::string outcome(const Execution &execution) {
  if (execution.finished())
    return execution.output;
  return toString(execution.status) + (": " + execution.reason);
}

std::vector<std::string> traceOf(const Execution &execution) {
  std::vector<std::string> lines;
  lines.reserve(execution.trace.size());
  for (const TraceEvent &event : execution.trace)
    lines.push_back(toString(event));
  return lines;
}

} // namespace accfuzz::test
