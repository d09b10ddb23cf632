/// The observations of a campaign that wait for triage, and which to take next.

#ifndef ACCFUZZ_TRIAGE_BACKLOG_H
#define ACCFUZZ_TRIAGE_BACKLOG_H

#include "triage/Triage.h"

namespace accfuzz {

class Backlog {
public:
  /// In the order in which they are taken.
  enum Urgency {
    /// Neither stored nor catalogued.
    New,
    /// A pass's fault whose input has nothing that a known one is named for.
    Unexplained,
    /// Catalogued, and not yet stored.
    Known,
    /// A pass's fault that may well be known. A rare message hints that it is
    /// not.
    ExplainedRareMessage,
    Explained,
    Done
  };

  struct Item {
    Observation observation;
    const Triage *triage;
    std::vector<std::string> signatures;
    Urgency urgency = New;
    /// From an earlier run, and to be tried whatever is stored.
    bool isResumed = false;
  };

  explicit Backlog(Store &store) : store(store) {}

  /// Of observations that are alike, it keeps the most urgent, and then the
  /// shortest.
  void add(Observation observation, const Triage &triage,
           bool isResumed = false);
  /// The next that is no less urgent than `least`, and unlike those in
  /// progress. It stays until `finish`.
  const Item *take(Urgency least);
  void finish(const Item &item, bool isConfirmed);

  /// What must not be lost, in progress or not: all down to `Known`.
  std::vector<Observation> unfinished(Urgency least = Known);
  /// Counts the rest as left out.
  void dropExplained();

private:
  void rank(Item &item) const;
  void drop(const Item &item);

  Store &store;
  std::map<std::string, Item> waiting;
  /// By the signature that was observed.
  std::map<std::string, Item> inProgress;
  /// How often each signature, or each message of a pass, has been tried.
  llvm::StringMap<unsigned> attempts;
};

/// Why a pass's fault that was seen is in no finding.
std::string notReduced(const Fault &fault);
/// What tells one fault from another before triage: for a pass's, its message.
std::string messageOf(const Fault &fault);

} // namespace accfuzz

#endif // ACCFUZZ_TRIAGE_BACKLOG_H
