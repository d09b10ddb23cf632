#include "cli/Reader.h"

#include "cli/Command.h"
#include "compilers/flang/Flang.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace accfuzz {

std::vector<std::string>
findInputs(const std::string &folder,
           function_ref<bool(const std::string &)> isWanted) {
  std::vector<std::string> files;
  unsigned others = 0;
  walkFolder(
      folder,
      [&](const std::string &path) {
        if (sys::fs::is_directory(path))
          return isWanted(path);
        if (!isWanted(path))
          ++others;
        // A pipe would wait for a writer for ever.
        else if (!sys::fs::is_regular_file(path))
          complain(path + ": is not a regular file");
        else
          files.push_back(path);
        return false;
      },
      complain);
  if (others > 0)
    warn(formatv("{0}: passed over {1} file{2} of other kinds", folder, others,
                 others == 1 ? "" : "s"));
  return files;
}

bool Reader::hasKnownExtension(StringRef path) {
  return isFortranFile(path) ||
         is_contained({".mlir", ".mlirbc", ".fir"},
                      sys::path::extension(path).lower());
}

Reading Reader::read(const std::string &path, StringRef contents) {
  Reading reading{.judges = examiners};
  bool isFortran = isFortranFile(path);
  if (!isFortran)
    if (Error error = splitIntoChunks(path, contents).moveInto(reading.chunks))
      return {.problem = toString(std::move(error))};
  // A tool that the user has named may well know FIR itself.
  bool hasTool = !examiners[0].session.compiler.isInProcess;
  if (!isFortran && (hasTool || isBytecode(contents) || !usesFir(contents)))
    return reading;

  Expected<Session &> flang = flangSession(examiners[0].session.dialect);
  if (!flang)
    return {.problem = formatv("{0}: {1} is read with flang, but {2}", path,
                               isFortran ? "Fortran" : "FIR",
                               toString(flang.takeError())),
            .isUnsupported = true};
  if (!firExaminer)
    firExaminer.emplace(
        Examiner{*flang, examiners[0].limits, {}, examiners[0].jobs});
  if (!hasTool)
    reading.judges = *firExaminer;
  if (!isFortran)
    return reading;

  Lowering lowering =
      flang->compiler.lowerFortran({}, path, examiners[0].limits);
  if (lowering.outcome == Lowering::Lowered) {
    reading.chunks = {
        {.contents = std::move(lowering.text), .isFromFortran = true}};
    return reading;
  }
  Verdict verdict = verdictOf(lowering);
  if (verdict.failure)
    return {.problem = path + ": " + verdict.failure.message,
            .isUnsupported = true};
  if (!verdict.skips.empty())
    return {.problem = path + ": " + verdict.skips[0], .isUnsupported = true};
  return {.lowering = std::move(verdict)};
}

Expected<Reading> Reader::readIr(const std::string &path, StringRef contents) {
  Reading reading = read(path, contents);
  if (!reading.chunks.empty())
    return reading;
  if (!reading.problem.empty())
    return createStringError(reading.problem);
  const Verdict &verdict = reading.lowering;
  return createStringError(path + ": flang gives no IR to work on: " +
                           (verdict.faults.empty()
                                ? verdict.rejection
                                : verdict.faults[0].signature()));
}

} // namespace accfuzz
