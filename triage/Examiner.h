/// Judges inputs in child processes, where a crash is safe and believable.

#ifndef ACCFUZZ_TRIAGE_EXAMINER_H
#define ACCFUZZ_TRIAGE_EXAMINER_H

#include "oracles/Oracle.h"

namespace accfuzz {

struct Examiner {
  Session &session;
  Limits limits = {};
  /// What makes `accfuzz check` test the same dialect and build.
  std::string flags = {};
  unsigned jobs = 1;
  /// Whether the children's sanitizer reports are shown.
  bool keepsOutput = false;

  struct Item {
    const std::string *input;
    Plan plan;
  };

  /// Each input has a context of its own. A batch of sound inputs that is any
  /// smaller would spend its time on starting the tool.
  std::vector<Verdict> judgeEach(llvm::ArrayRef<Item> items,
                                 size_t smallestBatch = 128) const;
  Verdict judge(const std::string &input, const Plan &plan) const {
    return std::move(judgeEach({{&input, plan}})[0]);
  }
  /// With the oracle and pass that showed `fault`.
  Verdict judgeLike(const Fault &fault, const std::string &input) const {
    return judge(input, Plan::toShow(fault.oracle, fault.pass));
  }
};

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_EXAMINER_H
