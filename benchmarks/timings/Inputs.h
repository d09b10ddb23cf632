/// Inputs of a given size. Each function writes into a folder.

#ifndef ACCFUZZ_BENCHMARKS_TIMINGS_INPUTS_H
#define ACCFUZZ_BENCHMARKS_TIMINGS_INPUTS_H

#include <string>

namespace accfuzz::bench {

/// `cases/`: generated cases that show no fault, or all as they come.
void writeSoundFiles(const std::string &folder, unsigned files);
void writeMixedFiles(const std::string &folder, unsigned files);

/// `input.mlir`: such cases as nested modules.
void writeSoundModules(const std::string &folder, unsigned lines);
void writeMixedModules(const std::string &folder, unsigned lines);
/// `input.mlir`: sound modules, and one with a fault in their middle.
void writeHiddenFault(const std::string &folder, unsigned lines);

/// `input.mlir`: a `@main` of many compute constructs, or of one long loop.
void writeLongFunction(const std::string &folder, unsigned lines);
void writeLongLoop(const std::string &folder, unsigned iterations);

/// `campaign/`: copies of the catalogue's findings.
void writeCampaign(const std::string &folder, unsigned findings);

} // namespace accfuzz::bench

#endif // ACCFUZZ_BENCHMARKS_TIMINGS_INPUTS_H
