/// From a symptom in some op to the code that is responsible for it.

#ifndef ACCFUZZ_ORACLES_CORE_BLAME_H
#define ACCFUZZ_ORACLES_CORE_BLAME_H

#include "oracles/core/Compare.h"
#include "oracles/core/Verdict.h"

namespace accfuzz {

/// One fault for each thing that a round trip got wrong. A clause's parallel
/// arrays change together, so they count as one thing.
Verdict blameDifferences(const Grammar &grammar,
                         llvm::ArrayRef<Difference> differences, Action action,
                         const std::string &argument = {});

/// The one fault when `source`, printed as `text`, does not parse. `text` has
/// an op a line, and is empty for bytecode.
Verdict blameParseError(const Case &source, llvm::StringRef text,
                        const Diagnostic &error, Action action,
                        const std::string &argument = {});

/// The fault when equal IR prints as two texts.
Fault blameReprint(const Case &source, llvm::StringRef first,
                   llvm::StringRef second);

/// The same case, in which no op uses a value that an op of the dialect
/// defines.
Case withoutDataFlow(Case source);

/// A diagnostic without the names, numbers and types of one input.
std::string generalize(llvm::StringRef message);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_CORE_BLAME_H
