#include "generators/fortran/Fortran.h"
#include "compilers/flang/Flang.h"
#include "generators/Generator.h"
#include "generators/acc/AccRules.h"
#include "generators/case/Writer.h"
#include "oracles/acc/Acc.h"
#include "oracles/acc/fortran/Lowered.h"
#include "tests/Fixtures.h"
#include "tests/unit/Support.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include <absl/strings/str_replace.h>

using namespace testing;

namespace accfuzz {
namespace {

struct Fortran : Test {
  fortran::Source translate(const std::string &mlir) {
    OwnedOp module = session.parse(mlir);
    if (!module)
      module = session.parse(test::inLinkedSyntax(mlir));
    EXPECT_TRUE(module) << session.diagnostic.describe();
    return fortran::translate(session.lift(std::move(module)).source);
  }

  Session session{accDialect()};
};

class ThroughFlang : public Fortran {
protected:
  void SetUp() override {
    llvm::Expected<Session &> found = flangSession(accDialect());
    if (!found)
      GTEST_SKIP() << toString(found.takeError());
    flang = &*found;
  }

  /// What is reported if flang is handed `source` with `from` changed to `to`,
  /// or if its output is changed so.
  std::set<std::string> reportsFor(const fortran::Source &source,
                                   const std::string &from,
                                   const std::string &to) {
    auto edited = [&](const std::string &text) {
      return absl::StrReplaceAll(text, {{from, to}});
    };
    Lowering lowering = lower(edited(source.text));
    EXPECT_EQ(lowering.outcome, Lowering::Lowered) << lowering.text;
    Subject output = flang->lift(flang->parseHere(edited(lowering.text)), true);
    return signaturesOf(fortran::checkIntents(source, output.source));
  }

  Lowering lower(const std::string &source) {
    return flang->compiler.lowerFortran(source, {}, {});
  }

  Session *flang = nullptr;
};

} // namespace

static const char *const combined = R"(
  acc.reduction.recipe @r : memref<f32> reduction_operator <mul> init {
  ^bb0(%a: memref<f32>):
    acc.yield %a : memref<f32>
  } combiner {
  ^bb0(%a: memref<f32>, %b: memref<f32>):
    acc.yield %a : memref<f32>
  }
  func.func @f(%a: memref<10xf32>, %x: memref<f32>, %n: i32, %m: i32, %k: index) {
    %b = acc.bounds lowerbound(%k : index) upperbound(%n : i32)
    %d = acc.copyin varPtr(%a : memref<10xf32>) bounds(%b) -> memref<10xf32>
        {dataClause = #acc<data_clause acc_copy>}
    acc.parallel combined(loop) dataOperands(%d : memref<10xf32>)
        async(%m : i32 [#acc.device_type<nvidia>]) {
      %r = acc.reduction varPtr(%x : memref<f32>) recipe(@r) -> memref<f32>
      acc.loop combined(parallel) gang({static=%k : index}) reduction(%r : memref<f32>)
          control(%i : i32) = (%m : i32) to (%n : i32) step (%m : i32) {
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      acc.yield
    }
    return
  })";

TEST_F(Fortran, AConstructAndItsLoopAreOneDirective) {
  EXPECT_EQ(translate(combined).text,
            "subroutine s(n, n2, x)\n"
            "  integer :: n, n2\n"
            "  real :: a(10), x\n"
            "  !$acc parallel loop copy(a(2:n2)) reduction(*:x) gang(static:2) "
            "device_type(nvidia) async(n)\n"
            "  do i = n, n2, n\n"
            "  end do\n"
            "end\n");
}

TEST_F(Fortran, ADataOpAloneGetsADirectiveWithItsQueue) {
  EXPECT_EQ(translate(R"(func.func @f(%p: memref<i32>) {
      %0 = acc.attach varPtr(%p : memref<i32>) -> memref<i32>
          {asyncOnly = [#acc.device_type<star>]}
      return
    })")
                .text,
            "subroutine s(x)\n"
            "  integer, pointer :: x\n"
            "  !$acc data attach(x) device_type(*) async\n"
            "  !$acc end data\n"
            "end\n");
}

TEST_F(Fortran, ACaseAndItsTextGiveTheSameSource) {
  for (uint64_t seed = 1; seed <= 500; ++seed) {
    Case source = generateCase(accGrammar(), seed);
    ASSERT_EQ(fortran::translate(source).text,
              translate(writeGeneric(source)).text);
  }
}

TEST_F(Fortran, EveryDirectiveClauseAndKindOfVariableIsWritten) {
  std::string all;
  for (uint64_t seed = 1; seed <= 5000; ++seed)
    all += fortran::translate(generateCase(accGrammar(), seed)).text;
  llvm::StringRef wanted =
      "acc parallel |acc serial |acc kernels |parallel loop|serial loop|"
      "kernels loop|acc loop|acc data|enter data|exit data|acc update|"
      "host_data|acc wait|acc init|acc shutdown|acc set|acc declare|"
      "acc routine|atomic read|atomic write|atomic update|atomic capture|"
      "acc cache(|cache(readonly:| async(| async | wait(devnum:| num_gangs(|"
      " num_workers(| vector_length(| if(| self(| self |default(none)|"
      "default(present)| copy(| copyin(readonly:| copyout(zero:| create(zero:|"
      " present(| no_create(| deviceptr(| attach(| detach(| delete(| finalize|"
      " host(| device(| if_present| use_device(| device_resident(| link(|"
      " private(| firstprivate(|(+:|(*:|(max:|(min:|(iand:|(ior:|(ieor:|"
      "(.and.:|(.or.:|(.eqv.:|(.neqv.:|gang(num:|gang(dim:|static:*| worker(|"
      " vector(| tile(*| collapse(| seq| auto| independent| device_type(*)|"
      " device_num(| default_async(| nohost| bind(on| bind(\"|(m)|(0:)|(*)|"
      ", allocatable|, pointer|, optional|character(8)|character(*)|complex|"
      "type(plain)|type(deep)|%a(|module globals";
  for (llvm::StringRef text : llvm::split(wanted, '|'))
    EXPECT_TRUE(llvm::StringRef(all).contains(text)) << text.str();
}

TEST_F(ThroughFlang, NineSourcesInTenCompile) {
  unsigned compiled = 0;
  for (uint64_t seed = 1; seed <= 60; ++seed) {
    std::string text =
        fortran::translate(generateCase(accGrammar(), seed)).text;
    Lowering lowering = lower(text);
    EXPECT_EQ(verdictOf(lowering).rejection, "") << text;
    compiled += lowering.outcome == Lowering::Lowered;
  }
  EXPECT_GE(compiled, 54U);
}

TEST_F(ThroughFlang, EachDepartureFromTheSourceIsReported) {
  fortran::Source source = translate(combined);
  EXPECT_THAT(reportsFor(source, "subroutine s", "subroutine s"), IsEmpty());
  struct Departure {
    const char *from, *to, *symptom;
  };
  for (auto [from, to, symptom] : std::initializer_list<Departure>{
           {"(nvidia)", "(host)", "changes the async clause of a compute"},
           {"async(n)", "async", "changes the queue for the data of a compute"},
           {" gang(static:2)", "", "drops the gang clause of a loop"},
           {"static:2", "dim:2", "changes the gang clause of a loop"},
           {"static:2)", "static:2) auto", "changes the auto clause of a loop"},
           {"n, n2, n\n", "n, n2\n", "changes the operand step of a loop"},
           {"a(2:n2)", "a(3:n2)", "changes an array section"},
           {"copy(a", "copyin(a", "changes the copy clause of a compute"},
           {"(*:x)", "(+:x)", "changes the operator of a reduction"},
           {"1.000000e+00", "0.000000e+00", "starts a mul reduction from"},
           {"\"acc.copyout\"", "\"other.op\"", "drops the exit op for copy"},
           {"\"acc.copyout\"", "\"acc.update_host\"", "changes the exit op"},
           {"parallel loop", "serial loop", "drops the op of a compute"}})
    EXPECT_THAT(reportsFor(source, from, to), Contains(HasSubstr(symptom)));
}

TEST_F(ThroughFlang, WhatFlangRefusesCleanlyIsNoFault) {
  Verdict wrong =
      verdictOf(lower("!$acc parallel finalize\n!$acc end parallel\nend\n"));
  EXPECT_THAT(wrong.faults, IsEmpty());
  EXPECT_THAT(wrong.rejection, StartsWith("1:16: FINALIZE clause is not"));

  Verdict missing =
      verdictOf(lower("type t\nreal :: r\nend type\ntype(t) :: x\n"
                      "!$acc declare create(x%r)\nend\n"));
  EXPECT_THAT(missing.faults, IsEmpty());
  // Later versions have implemented it.
  if (LLVM_VERSION_MAJOR == 22)
    EXPECT_THAT(missing.skips, ElementsAre(HasSubstr("not yet implemented")));
}

} // namespace accfuzz
