/// accfuzz_fuzzer_files TARGET FOLDER: writes what OSS-Fuzz looks for beside a
/// target: its options, its dictionary and a folder of seeds.

#include "corpus/Corpus.h"
#include "fuzzers/Target.h"
#include "generators/mutate/Mutations.h"
#include "oracles/acc/Acc.h"
#include "support/Files.h"
#include "support/Isolated.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace accfuzz;

constexpr unsigned generatedSeeds = 128;

static std::string optionsFor(const Target &target) {
  // ClusterFuzz's own settings would override those in Guard.cpp, and keep the
  // guard from handling signals.
  return formatv("[libfuzzer]\nmax_len = {0}\ndetect_leaks = 0\n\n"
                 "[asan]\nallow_user_segv_handler = 1\nhalt_on_error = 0\n"
                 "detect_leaks = 0\n",
                 target.maxInputSize());
}

static std::string dictionaryFor(const Grammar &grammar, const Target &target) {
  // Choices have no keywords, but zeros take out a clause, or several.
  std::vector<std::string> words;
  for (size_t parts : {1, 2, 4, 8, 16})
    words.emplace_back(parts * Choices::partSize, '\0');
  if (target.input == InputKind::Text)
    words = makeDictionary(grammar);

  // libFuzzer's own limit.
  constexpr size_t maxWordSize = 64;
  std::string text;
  for (const std::string &word : words) {
    if (word.empty() || word.size() > maxWordSize)
      continue;
    text += '"';
    for (char c : word)
      text += isPrint(c) && c != '"' && c != '\\' ? std::string(1, c)
                                                  : "\\x" + toHex({&c, 1});
    text += "\"\n";
  }
  return text;
}

/// Only inputs that show no fault in this MLIR, so that a target starts clean.
static std::vector<std::string> seedsFor(Session &session,
                                         const Target &target) {
  std::vector<std::string> inputs, seeds;
  for (auto [path, contents] : embeddedCorpus())
    if (target.input == InputKind::Text && path.starts_with("seeds/"))
      inputs.emplace_back(contents);
  for (unsigned seed = 1; seed <= generatedSeeds; ++seed)
    inputs.emplace_back(
        toStringRef(randomInput(session.grammar, target.input, seed)));
  erase_if(inputs, [&](const std::string &input) {
    return input.size() > target.maxInputSize();
  });
  auto isClean = [&](size_t i) {
    ArrayRef<uint8_t> bytes = arrayRefFromStringRef(inputs[i]);
    return judge(session, decodeInput(session.grammar, target.input, bytes),
                 decodePlan(session, target, bytes))
        .faults.empty();
  };
  for (auto [input, result] :
       zip(inputs, mapIsolated(inputs.size(), Limits(), isClean)))
    if (expectedToOptional(std::move(result)) == true)
      seeds.push_back(input);
  return seeds;
}

int main(int argc, char **argv) {
  ExitOnError orExit("accfuzz_fuzzer_files: ", 2);
  const Target *target = argc == 3 ? findTarget(argv[1]) : nullptr;
  if (!target)
    orExit(createStringError("give the name of a target, and a folder"));
  std::string stem = formatv("{0}/{1}_fuzzer", argv[2], target->name);
  std::string folder = stem + "_seed_corpus";
  orExit(makeFolder(folder));

  Session session(accDialect());
  describeStacks(false);
  std::vector<std::string> seeds = seedsFor(session, *target);
  if (seeds.empty())
    orExit(createStringError("no input of " + target->name + " runs clean"));
  for (auto [index, seed] : enumerate(seeds))
    orExit(writeFile(folder + "/" + Twine(index), seed));
  orExit(writeFile(stem + ".dict", dictionaryFor(session.grammar, *target)));
  orExit(writeFile(stem + ".options", optionsFor(*target)));
  outs() << target->name << ": " << seeds.size() << " seeds\n";
}
