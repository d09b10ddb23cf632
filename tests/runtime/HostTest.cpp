/// The interpreter against machine code.

#include "absl/strings/substitute.h"
#include "runtime/host/HostBackend.h"
#include "tests/runtime/Example.h"

namespace accfuzz::test {
namespace {

using testing::StartsWith;

TEST(Host, AgreesOnGeneratedPrograms) {
  for (uint64_t seed = 0, count = programCount(300); seed < count; ++seed) {
    Parsed module(programFor(seed));
    Execution expected = module.run();
    ASSERT_TRUE(expected.finished())
        << "seed " << seed << ": " << expected.reason;
    ASSERT_EQ(outcome(runOnHost(module.get())), expected.output)
        << "seed " << seed;
  }
}

/// Prints `op` of every pair of some awkward i8 values, as `type`. The second
/// is kept to 1 to 7 where it could make the result undefined.
std::string table(const std::string &op, const std::string &type,
                  const std::string &result, bool tame = false) {
  bool real = type == "f32";
  return absl::Substitute(
      R"(
    scf.for %i = %c0 to %n step %c1 { scf.for %j = %c0 to %n step %c1 {
      %p = memref.load %values[%i] : memref<8xi8>
      %q = memref.load %$3[%j] : memref<8xi8>
      %x = arith.$4 %p : i8 to $1
      %y = arith.$4 %q : i8 to $1
      %r = arith.$0 %x, %y : $1
      %wide = arith.$5 %r : $2 to $6
      func.call @$7(%wide) : ($6) -> ()
      func.call @printComma() : () -> ()
    }})",
      op, type, result, tame ? "small" : "values", real ? "sitofp" : "bitcast",
      result == "f32" ? "extf" : "extsi", result == "f32" ? "f64" : "i64",
      result == "f32" ? "printF64" : "printI64");
}

TEST(Host, AgreesOnArithmetic) {
  std::string body = R"(%n = arith.constant 8 : index
    %values = memref.get_global @values : memref<8xi8>
    %small = memref.get_global @small : memref<8xi8>)";
  for (const char *op : {"addi", "subi", "muli", "andi", "ori", "xori", "minsi",
                         "maxsi", "minui", "maxui"})
    body += table(op, "i8", "i8");
  for (const char *op : {"divsi", "divui", "remsi", "remui", "ceildivsi",
                         "ceildivui", "floordivsi", "shli", "shrsi", "shrui"})
    body += table(op, "i8", "i8", /*tame=*/true);
  for (std::string test :
       {"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"})
    body += table("cmpi " + test + ",", "i8", "i1");
  for (const char *op : {"addf", "subf", "mulf", "divf", "maximumf", "minnumf"})
    body += table(op, "f32", "f32", /*tame=*/true);
  for (std::string test : {"oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                           "ueq", "ugt", "uge", "ult", "ule", "une", "uno"})
    body += table("cmpf " + test + ",", "f32", "i1");
  Parsed module(example(body, R"(
    func.func private @printF64(f64)
    memref.global @values : memref<8xi8> = dense<[-128, -127, -7, -1, 0, 1, 6, 127]>
    memref.global @small : memref<8xi8> = dense<[1, 2, 3, 4, 5, 6, 7, 7]>)"));
  Execution expected = module.run();
  ASSERT_TRUE(expected.finished()) << expected.reason;
  EXPECT_EQ(outcome(runOnHost(module.get())), expected.output);
}

TEST(Host, AgreesOnControlFlow) {
  Parsed module(example(R"(
    %last = scf.while (%i = %c0) : (index) -> index {
      %more = arith.cmpi slt, %i, %c3 : index
      scf.condition(%more) %i : index
    } do { ^bb0(%j: index):
      INC(%s)
      %next = arith.addi %j, %c1 : index
      scf.yield %next : index
    }
    scf.parallel (%i) = (%c1) to (%c4) step (%c2) { BUMP(%a, %i) }
    scf.index_switch %last case 2 { BUMP(%a, %c1) scf.yield }
                           case 3 { BUMP(%a, %c2) scf.yield } default { scf.yield }
    %flag = arith.index_cast %last : index to i32
    cf.switch %flag : i32, [default: ^end(%c1 : index), 3: ^end(%c0 : index)]
    ^end(%chosen: index):
    BUMP(%a, %chosen))"));
  EXPECT_EQ(outcome(module.run()), "11, 12, 13, 14, 13");
  EXPECT_EQ(outcome(runOnHost(module.get())), "11, 12, 13, 14, 13");
}

TEST(Host, SurvivesProgramsThatGoWrong) {
  Parsed crashes(R"(func.func @main() -> i32 {
    %r = func.call @main() : () -> i32
    return %r : i32 })");
  EXPECT_THAT(outcome(runOnHost(crashes.get())), isUndefined("while running"));
  Parsed hangs("func.func @main() { cf.br ^again ^again: cf.br ^again }");
  EXPECT_THAT(outcome(runOnHost(hangs.get(), {.timeoutSeconds = 1})),
              StartsWith("step limit"));
  EXPECT_THAT(outcome(runOnHost(hangs.get(), {.entry = "missing"})),
              StartsWith("unsupported"));
}

} // namespace
} // namespace accfuzz::test
