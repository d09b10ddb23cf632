/// Usage: accfuzz-copy-case FROM TO

#include "support/Files.h"
#include "tests/Fixtures.h"

int main(int, char **argv) {
  llvm::ExitOnError orFail;
  std::string text = orFail(accfuzz::readFile(argv[1]));
  if (llvm::StringRef(argv[1]).ends_with(".mlir"))
    text = accfuzz::test::inLinkedSyntax(text);
  orFail(accfuzz::writeFile(argv[2], text));
}
