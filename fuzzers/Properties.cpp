#include "fuzzers/Properties.h"

#include "fuzzers/KnownFaults.h"
#include "generators/Choices.h"
#include "triage/Triage.h"
#include <rapidcheck.h>

namespace accfuzz {

void showValue(const Sample &sample, std::ostream &out) {
  out << decodeInput(*sample.grammar, sample.kind, sample.bytes);
}

static rc::Seq<Sample> smallerSamples(const Sample &sample) {
  constexpr size_t record = Choices::recordSize, part = Choices::partSize;
  std::vector<Sample> smaller;
  for (size_t start = record; start < sample.bytes.size(); start += record) {
    std::vector<uint8_t> &bytes = smaller.emplace_back(sample).bytes;
    bytes.erase(bytes.begin() + start, bytes.begin() + start + record);
  }
  for (size_t start = 0; start < sample.bytes.size(); start += part)
    if (std::any_of(&sample.bytes[start], &sample.bytes[start] + part,
                    std::identity()))
      std::fill_n(&smaller.emplace_back(sample).bytes[start], part, 0);
  return rc::seq::fromContainer(std::move(smaller));
}

rc::Gen<Sample> arbitrarySample(const Grammar &grammar, InputKind kind) {
  return [&grammar, kind](const rc::Random &random, int size) {
    std::vector<uint8_t> bytes =
        Choices::randomBytes(rc::Random(random).next(), 2 + size / 25);
    return rc::shrinkable::shrinkRecur(Sample{std::move(bytes), &grammar, kind},
                                       smallerSamples);
  };
}

void assertNoNewFault(Session &session, const Target &target,
                      const llvm::StringSet<> &known) {
  Sample sample = *arbitrarySample(session.grammar, target.input).as("module");
  // A new runner has stepped around nothing, so the seed alone decides the
  // case.
  TargetRunner runner(session, target);
  if (std::optional<Fault> fault = findNewFault(
          session, runTrial(runner, sample.bytes, known).suspects, known))
    RC_FAIL(describe(*fault));
}

void assertPassIsSound(Session &session, const std::string &pass,
                       const Sample &sample) {
  if (std::string error = session.findPassError(pass); !error.empty())
    RC_FAIL(error);
  std::string text = decodeInput(*sample.grammar, sample.kind, sample.bytes);
  Verdict verdict = judge(session, text, Plan::toShow("passes", pass));
  if (verdict.failure)
    RC_FAIL(verdict.failure.message);
  if (!verdict.wasAccepted())
    RC_DISCARD("MLIR does not accept the input");
  // The other faults are those of the dialect's printers and parsers.
  for (Fault &fault : verdict.faults) {
    fault.input = fault.inputOr(text);
    if (!fault.pass.empty())
      if (std::optional<Fault> confirmed =
              Triage{{session}, {}}.confirm(fault).fault)
        RC_FAIL(describe(*confirmed));
  }
  for (const std::string &skip : verdict.skips)
    RC_TAG(skip);
}

} // namespace accfuzz
