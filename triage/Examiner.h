/// Judges inputs in child processes, where a crash is safe and believable.

#ifndef ACCFUZZ_TRIAGE_EXAMINER_H
#define ACCFUZZ_TRIAGE_EXAMINER_H

#include "oracles/Oracle.h"
#include "support/Child.h"

namespace accfuzz {

struct Examiner {
  Session &session;
  Limits limits = {};
  /// What makes `accfuzz check` test the same dialect and build.
  std::string flags = {};
  /// CPU time for the reduction that names a pass's fault.
  double namingSeconds = 30;

  struct Item {
    const std::string *input;
    Plan plan;
  };

  using Receive = llvm::function_ref<void(size_t, Verdict)>;
  void judgeEach(llvm::ArrayRef<Item> items, Receive receive) const;
  Verdict judge(const std::string &input, const Plan &plan) const;
  /// These leave the faults of passes provisional.
  void judgeEachUnnamed(llvm::ArrayRef<Item> items, Receive receive) const;
  Verdict judgeUnnamed(const std::string &input, const Plan &plan) const;
  /// The fault with this signature, if `input` shows it.
  std::optional<Fault> confirm(const std::string &input, const Plan &plan,
                               llvm::StringRef signature) const;
};

llvm::json::Value toJson(const Fault &fault);
Fault faultFromJson(const llvm::json::Value &value);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_EXAMINER_H
