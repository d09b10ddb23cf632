#include "fuzzers/Validity.h"

#include "support/Isolated.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace accfuzz {

std::string describeRefusals(Session &session, InputKind kind, Limits limits) {
  size_t count = kind == InputKind::Program ? 24 : 128;
  std::map<std::string, size_t> reasons =
      runIsolated(limits, [&] {
        std::map<std::string, size_t> found;
        session.compiler.forEachCase(session, count, limits, [&](size_t i) {
          std::string text = decodeInput(session.grammar, kind,
                                         randomInput(session.grammar, kind, i));
          Verdict verdict = judge(session, text, {});
          if (!verdict.rejection.empty())
            ++found[StringRef(verdict.rejection).ltrim("0123456789: ").str()];
        });
        return found;
      }).value_or(std::map<std::string, size_t>());
  size_t refused = sum_of(make_second_range(reasons));
  if (2 * refused <= count)
    return {};
  std::vector<std::pair<std::string, size_t>> commonest(reasons.begin(),
                                                        reasons.end());
  std::ranges::sort(commonest, std::greater(),
                    [](const auto &each) { return each.second; });
  std::string text = formatv(
      "MLIR {0} refuses {1} of {2} generated {3}:", session.compiler.label,
      refused, count, kind == InputKind::Program ? "programs" : "cases");
  for (const auto &[reason, times] : ArrayRef(commonest).take_front(5))
    text += formatv("\n  {0,3}  {1}", times, reason);
  return text;
}

std::string whyMostlyInvalid(const Examiner &examiner) {
  Session &session = examiner.session;
  if (session.grammar.rules->ops.empty())
    return {};
  std::string refusals =
      describeRefusals(session, InputKind::Valid, examiner.limits);
  return refusals.empty() ? ""
                          : refusals + "\nThe " + session.grammar.dialect +
                                " dialect has changed, and the generator's "
                                "rules no longer fit it.";
}

} // namespace accfuzz
