#include "tests/offload/Samples.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

namespace accfuzz::test {

Samples::Samples(const std::vector<std::string> &programs) : texts(programs) {
  for (const std::string &text : texts) {
    modules.push_back(parsed.emplace_back(text).get());
    expected.push_back(parsed.back().run());
  }
}

Samples Samples::generated(unsigned count, uint64_t firstSeed) {
  std::vector<std::string> programs;
  while (programs.size() < count)
    programs.push_back(programFor(firstSeed + programs.size()));
  return Samples(programs);
}

std::vector<std::string>
Samples::differences(const std::vector<OffloadResult> &results) const {
  std::vector<std::string> found;
  found.reserve(results.size());
  for (const OffloadResult &result : results)
    found.push_back(
        compareOffloaded(expected[found.size()], result).value_or(""));
  return found;
}

void Samples::expectAgreement(const std::vector<OffloadResult> &results) const {
  ASSERT_EQ(results.size(), modules.size());
  size_t ran = 0;
  for (size_t index = 0; index < results.size(); ++index) {
    ASSERT_EQ(whyIncomparable(expected[index]), std::nullopt) << texts[index];
    if (!results[index].ran()) {
      std::cout << "did not run: " << results[index].reason << "\n";
      continue;
    }
    ++ran;
    ASSERT_EQ(compareOffloaded(expected[index], results[index]), std::nullopt)
        << "program " << index << ":\n"
        << texts[index];
  }
  EXPECT_GE(ran * 100, results.size() * 95);
}

std::string replaced(std::string text, const std::string &from,
                     const std::string &to) {
  size_t place = text.find(from);
  EXPECT_NE(place, std::string::npos) << from;
  return text.replace(place, from.size(), to);
}

std::string programWith(std::string body) {
  llvm::Regex sum(R"(SUM\(%([a-z]+), %([a-z0-9]+)\))");
  while (sum.match(body))
    body = sum.sub("func.call @add(%\\1, %\\2) : (memref<i64>, index) -> ()",
                   body);
  llvm::Regex loop(R"(LOOP\(([^;]*); ([^;]*); ([^;]*);([^;{]*)\) \{)");
  while (loop.match(body))
    body = loop.sub("acc.loop \\1 \\4 control(\\2 : index) = (%c0 : index) to "
                    "(\\3 : index) step (%c1 : index) {",
                    body);
  llvm::Regex end("END");
  while (end.match(body))
    body = end.sub(
        "acc.yield } attributes {independent = [#acc.device_type<none>]}",
        body);
  std::string constants;
  for (int number : {0, 1, 2, 3, 4, 5, 6, 7, 8, 64, 100})
    constants += "%c" + std::to_string(number) + " = arith.constant " +
                 std::to_string(number) + " : index\n";
  return R"(
    func.func private @printI64(i64)
    func.func private @printComma()
    memref.global @a : memref<8xi64> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>
    memref.global @s : memref<i64> = dense<10>
    acc.private.recipe @own : memref<8xi64> init {
    ^bb0(%original: memref<8xi64>):
      %copy = memref.alloca() : memref<8xi64>
      acc.yield %copy : memref<8xi64>
    }
    acc.reduction.recipe @sum : memref<i64> reduction_operator<add> init {
    ^bb0(%original: memref<i64>):
      %copy = memref.alloca() : memref<i64>
      %zero = arith.constant 0 : i64
      memref.store %zero, %copy[] : memref<i64>
      acc.yield %copy : memref<i64>
    } combiner {
    ^bb0(%total: memref<i64>, %part: memref<i64>):
      %x = memref.load %total[] : memref<i64>
      %y = memref.load %part[] : memref<i64>
      %combined = arith.addi %x, %y : i64
      memref.store %combined, %total[] : memref<i64>
      acc.yield %total : memref<i64>
    }
    func.func @add(%to: memref<i64>, %index: index) {
      %x = memref.load %to[] : memref<i64>
      %y = arith.index_cast %index : index to i64
      %z = arith.addi %x, %y : i64
      memref.store %z, %to[] : memref<i64>
      return
    }
    func.func @main() {
      %a = memref.get_global @a : memref<8xi64>
      %s = memref.get_global @s : memref<i64>
      )" +
         constants + body + R"(
      scf.for %printed = %c0 to %c8 step %c1 {
        %element = memref.load %a[%printed] : memref<8xi64>
        func.call @printI64(%element) : (i64) -> ()
        func.call @printComma() : () -> ()
      }
      %scalar = memref.load %s[] : memref<i64>
      func.call @printI64(%scalar) : (i64) -> ()
      return
    })";
}

std::string reductionProgram() {
  return programWith(R"(
    %in = acc.copyin varPtr(%s : memref<i64>) -> memref<i64>
    acc.data dataOperands(%in : memref<i64>) {
      acc.parallel async(%c1 : index) num_gangs({%c3 : index})
          num_workers(%c2 : index) vector_length(%c64 : index) {
        %r = acc.reduction varPtr(%in : memref<i64>) recipe(@sum) -> memref<i64>
        LOOP(gang worker vector; %i; %c100; reduction(%r : memref<i64>)) {
          SUM(%r, %i)
        END
        acc.yield
      }
      acc.serial async(%c2 : index) wait({%c1 : index}) {
        %total = memref.load %in[] : memref<i64>
        memref.store %total, %a[%c0] : memref<8xi64>
        acc.yield
      }
      acc.wait(%c2 : index)
      acc.terminator
    }
    acc.copyout accPtr(%in : memref<i64>) to varPtr(%s : memref<i64>))");
}

std::string barrierProgram() {
  return programWith(R"(
    %local = memref.alloca() : memref<8xi64>
    acc.parallel num_gangs({%c2 : index}) num_workers(%c3 : index)
        vector_length(%c5 : index) {
      LOOP(gang; %g; %c2;) {
        %ofGang = memref.alloca() : memref<8xi64>
        LOOP(worker vector; %i; %c8;) {
          %v = arith.index_cast %i : index to i64
          memref.store %v, %ofGang[%i] : memref<8xi64>
        END
        %own = acc.private varPtr(%local : memref<8xi64>) recipe(@own)
            -> memref<8xi64>
        LOOP(worker; %w; %c4; private(%own : memref<8xi64>)) {
          LOOP(vector; %i; %c8;) {
            %back = arith.subi %c7, %i : index
            %v = memref.load %ofGang[%back] : memref<8xi64>
            memref.store %v, %own[%i] : memref<8xi64>
          END
          %first = arith.muli %g, %c4 : index
          %place = arith.addi %first, %w : index
          %v = memref.load %own[%place] : memref<8xi64>
          memref.store %v, %a[%place] : memref<8xi64>
        END
      END
      acc.yield
    })");
}

Folder::Folder() {
  llvm::SmallString<128> made;
  EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("accfuzz-offload", made));
  path = made.str();
}

Folder::~Folder() { EXPECT_FALSE(llvm::sys::fs::remove_directories(path)); }

int Folder::run(const std::string &command) {
  std::string line = "cd '" + path + "' && (" + command + ") >output 2>&1";
  int status = llvm::sys::ExecuteAndWait("/bin/sh", {"sh", "-c", line});
  auto file = llvm::MemoryBuffer::getFile(*this / "output");
  output = file ? (*file)->getBuffer().str() : "";
  return status;
}

} // namespace accfuzz::test
