#include "benchmarks/timings/Inputs.h"

#include "benchmarks/Bench.h"
#include "support/Files.h"
#include "triage/store/Store.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace accfuzz::bench {

namespace {

/// Larger inputs repeat these cases.
struct Pool {
  std::vector<std::string> all, sound, faulty;

  explicit Pool(const std::string &folder) {
    runShell(folder, "accfuzz generate --seed 31 --count 2000 --out pool");
    for (const Checked &checked : check(folder, "pool")) {
      all.push_back(orFail(readFile(folder + "/" + checked.file)));
      (checked.status == "ok" ? sound : faulty).push_back(all.back());
    }
    if (sound.empty() || faulty.empty())
      fail("the inputs need generated cases both with and without a fault");
  }
};

} // namespace

static const Pool &pool(const std::string &folder) {
  static const Pool pool(folder);
  return pool;
}

static void writeFiles(const std::string &folder, ArrayRef<std::string> cases,
                       unsigned files) {
  orFail(makeFolder(folder + "/cases"));
  for (unsigned index = 0; index < files; ++index)
    orFail(writeFile(folder + "/cases/" + Twine(index) + ".mlir",
                     cases[index % cases.size()]));
}

void writeSoundFiles(const std::string &folder, unsigned files) {
  writeFiles(folder, pool(folder).sound, files);
}

void writeMixedFiles(const std::string &folder, unsigned files) {
  writeFiles(folder, pool(folder).all, files);
}

static std::string repeat(unsigned lines,
                          function_ref<std::string(unsigned)> piece) {
  std::string text;
  for (unsigned index = 0, written = 0; written < lines; ++index) {
    std::string next = piece(index);
    written += count(next, '\n');
    text += next;
  }
  return text;
}

static std::string modules(ArrayRef<std::string> cases, unsigned lines) {
  return repeat(lines, [&](unsigned index) {
    return "module {\n" + cases[index % cases.size()] + "}\n";
  });
}

static void writeInput(const std::string &folder, StringRef text) {
  orFail(writeFile(folder + "/input.mlir", text));
}

void writeSoundModules(const std::string &folder, unsigned lines) {
  writeInput(folder, modules(pool(folder).sound, lines));
}

void writeMixedModules(const std::string &folder, unsigned lines) {
  writeInput(folder, modules(pool(folder).all, lines));
}

void writeHiddenFault(const std::string &folder, unsigned lines) {
  std::string half = modules(pool(folder).sound, lines / 2);
  writeInput(folder, half + modules(pool(folder).faulty, 1) + half);
}

/// Adds the loop's index to a sum. `{0}` keeps its names apart.
constexpr const char *construct =
    R"(  %in{0} = acc.copyin varPtr(%sum : memref<i64>) -> memref<i64> {{dataClause = #acc<data_clause acc_copy>}
  acc.serial dataOperands(%in{0} : memref<i64>) {{
    acc.loop control(%i : i64) = (%zero : i64) to (%count : i64) step (%one : i64) {{
      %old = memref.load %in{0}[] : memref<i64>
      %new = arith.addi %old, %i : i64
      memref.store %new, %in{0}[] : memref<i64>
      acc.yield
    } attributes {{inclusiveUpperbound = array<i1: false>, seq = [#acc.device_type<none>]}
    acc.yield
  }
  acc.copyout accPtr(%in{0} : memref<i64>) to varPtr(%sum : memref<i64>) {{dataClause = #acc<data_clause acc_copy>}
)";

static void writeMain(const std::string &folder, unsigned lines,
                      unsigned iterations) {
  std::string body = repeat(
      lines, [](unsigned index) { return formatv(construct, index).str(); });
  writeInput(folder, formatv(R"(func.func private @printI64(i64)
func.func @main() {{
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count = arith.constant {0} : i64
  %sum = memref.alloca() : memref<i64>
  memref.store %zero, %sum[] : memref<i64>
{1}  %result = memref.load %sum[] : memref<i64>
  func.call @printI64(%result) : (i64) -> ()
  return
}
)",
                             iterations, body)
                         .str());
}

void writeLongFunction(const std::string &folder, unsigned lines) {
  writeMain(folder, lines, /*iterations=*/4);
}

void writeLongLoop(const std::string &folder, unsigned iterations) {
  writeMain(folder, /*lines=*/1, iterations);
}

void writeCampaign(const std::string &folder, unsigned findings) {
  std::vector<Finding> entries =
      orFail(readFindings(checkout + "/corpus/findings", warn));
  std::unique_ptr<Store> store =
      orFail(Store::open(folder + "/campaign", warn));
  for (unsigned index = 0; index < findings; ++index) {
    Finding copy = entries[index % entries.size()];
    copy.signature += " " + std::to_string(index);
    orFail(store->add(std::move(copy)));
  }
}

} // namespace accfuzz::bench
