#include "tests/runtime/Parsed.h"

#include "generators/program/Program.h"
#include "mlir/Conversion/OpenACCToSCF/ConvertOpenACCToSCF.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/OpenACC/Transforms/Passes.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "runtime/host/Jit.h"
#include "tests/Fixtures.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/MemoryBuffer.h"
#include "gtest/gtest.h"

using namespace mlir;

namespace accfuzz::test {

static MLIRContext &context() {
  static MLIRContext *const shared = [] {
    acc::registerOpenACCPasses();
    registerTransformsPasses();
    registerPass([] { return createConvertOpenACCToSCFPass(); });
    DialectRegistry registry;
    func::registerInlinerExtension(registry);
    auto *made = new MLIRContext(registry, MLIRContext::Threading::DISABLED);
    host::loadDialects(*made);
    return made;
  }();
  return *shared;
}

/// Generated programs need no carrying over, which takes a process.
static std::string readable(const std::string &text) {
  ScopedDiagnosticHandler quiet(&context(), [](Diagnostic &) {});
  return LLVM_VERSION_MAJOR == 22 ||
                 parseSourceString<ModuleOp>(text, &context())
             ? text
             : inLinkedSyntax(text);
}

Parsed::Parsed(const std::string &fixture) {
  std::string text = readable(fixture);
  ScopedDiagnosticHandler handler(&context(), [&](Diagnostic &diagnostic) {
    std::string place;
    llvm::raw_string_ostream(place) << diagnostic.getLocation();
    ADD_FAILURE() << place << ": " << diagnostic.str() << "\n" << text;
  });
  OwningOpRef<ModuleOp> parsed = parseSourceString<ModuleOp>(text, &context());
  if (!parsed)
    parsed = ModuleOp::create(UnknownLoc::get(&context()));
  module.reset(parsed.release().getOperation(),
               [](Operation *op) { op->erase(); });
}

Parsed Parsed::fromCase(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFile(ACCFUZZ_CASES "/" + path);
  EXPECT_TRUE(file) << "cannot read " << path;
  return Parsed(file ? (*file)->getBuffer().str() : "");
}

bool Parsed::transform(const std::string &pipeline) const {
  ScopedDiagnosticHandler quiet(&context(), [](Diagnostic &) {});
  PassManager passes(&context(), "builtin.module",
                     PassManager::Nesting::Implicit);
  return succeeded(parsePassPipeline(pipeline, passes)) &&
         succeeded(passes.run(get()));
}

std::string programFor(uint64_t seed) {
  std::vector<uint8_t> bytes = Choices::randomBytes(seed, 1 + seed % 6);
  Choices choices(bytes);
  return generateProgram(choices);
}

unsigned programCount(unsigned count) {
  if (const char *text = std::getenv("ACCFUZZ_PROGRAMS")) {
    EXPECT_FALSE(StringRef(text).getAsInteger(10, count)) << "ACCFUZZ_PROGRAMS";
  }
  return count;
}

} // namespace accfuzz::test
