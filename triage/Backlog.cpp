#include "triage/Backlog.h"

#include "triage/classify/Naming.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accfuzz {

/// What no fresh process confirms is given up after so many inputs.
constexpr unsigned maxAttempts = 4;

std::string notReduced(const Fault &fault) {
  return "passes: a fault of " + passName(fault.pass).str() +
         " was not reduced: it resembles another";
}

std::string messageOf(const Fault &fault) {
  if (!fault.isProvisional)
    return fault.signature();
  std::string message =
      fault.signature() + StringRef(fault.detail).split('\n').first.str();
  erase_if(message, isDigit);
  return message;
}

/// Urgency only ever falls.
void Backlog::rank(Item &item) const {
  const Fault &fault = item.observation.fault;
  if (item.isResumed)
    return;
  unsigned tries = attempts.lookup(messageOf(fault));
  auto isCatalogued = [&](StringRef signature) {
    return item.triage->catalogue.find(signature) != nullptr;
  };
  if (!fault.isProvisional) {
    item.urgency = tries >= maxAttempts || store.find(item.signatures[0]) ? Done
                   : isCatalogued(item.signatures[0]) ? Known
                                                      : New;
    return;
  }
  bool isExplained =
      item.urgency > Unexplained ||
      attempts.lookup(messageOf(fault) + item.signatures[0]) >= maxAttempts ||
      any_of(item.signatures, [&](StringRef signature) {
        return isCatalogued(signature) || store.find(signature);
      });
  item.urgency = !isExplained ? Unexplained
                 : tries < 2  ? ExplainedRareMessage
                              : Explained;
}

void Backlog::drop(const Item &item) {
  if (item.observation.fault.isProvisional)
    ++store.statistics
          .skips[item.observation.target][notReduced(item.observation.fault)];
}

void Backlog::add(Observation observation, const Triage &triage,
                  bool isResumed) {
  Item item{std::move(observation), &triage, {}, New, isResumed};
  const Fault &fault = item.observation.fault;
  item.signatures =
      possibleSignatures(fault, triage.examiner.session.dialect.passRules);
  if (isResumed && (triage.catalogue.find(item.signatures[0]) ||
                    store.find(item.signatures[0])))
    item.urgency = Known;
  rank(item);
  std::string key = messageOf(fault) + item.signatures[0] +
                    item.observation.flags + (isResumed ? fault.input : "");
  auto [entry, isNew] = waiting.try_emplace(key, std::move(item));
  if (isNew)
    return;
  // NOLINTBEGIN(bugprone-use-after-move): `try_emplace` has not moved it.
  auto order = [](const Item &each) {
    const std::string &input = each.observation.fault.input;
    return std::tuple(each.urgency, input.size(), StringRef(input));
  };
  rank(entry->second);
  item.observation.seenAfter = entry->second.observation.seenAfter;
  if (order(item) < order(entry->second))
    std::swap(item, entry->second);
  drop(item);
  // NOLINTEND(bugprone-use-after-move)
}

const Backlog::Item *Backlog::take(Urgency least) {
  // Ranking can only push an item further back, so the first that holds its
  // rank is next.
  for (int urgency = New; urgency <= least; ++urgency)
    for (auto &[key, item] : waiting) {
      if (item.urgency != urgency)
        continue;
      rank(item);
      if (item.urgency != urgency)
        continue;
      auto [entry, isFree] = inProgress.try_emplace(
          item.observation.fault.signature(), std::move(item));
      if (!isFree)
        continue;
      waiting.erase(waiting.find(key));
      return &entry->second;
    }
  return nullptr;
}

void Backlog::finish(const Item &item, bool isConfirmed) {
  const Fault &fault = item.observation.fault;
  attempts[messageOf(fault)] +=
      isConfirmed && !fault.isProvisional ? maxAttempts : 1;
  ++attempts[messageOf(fault) + item.signatures[0]];
  inProgress.erase(fault.signature());
}

std::vector<Observation> Backlog::unfinished(Urgency least) {
  std::vector<Observation> left;
  for (auto *items : {&inProgress, &waiting})
    for (Item &item : make_second_range(*items)) {
      if (item.urgency <= least)
        rank(item);
      if (item.urgency <= least)
        left.push_back(item.observation);
    }
  return left;
}

void Backlog::dropExplained() {
  for (auto *items : {&inProgress, &waiting})
    for (const Item &item : make_second_range(*items))
      if (item.urgency > Known)
        drop(item);
}

} // namespace accfuzz
