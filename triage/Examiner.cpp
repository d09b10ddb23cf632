#include "triage/Examiner.h"

#include "support/Isolated.h"
#include "triage/Inputs.h"

using namespace llvm;

namespace accfuzz {

/// Such an input is worth the cores that the others leave idle.
constexpr size_t largeInputBytes = 1 << 17;

std::vector<Verdict> Examiner::judgeEach(ArrayRef<Item> items,
                                         size_t smallestBatch) const {
  size_t largest = 0;
  for (const Item &item : items)
    largest = std::max(largest, item.input->size());
  Limits scaled = scaledFor(largest, limits);
  size_t batchSize =
      std::min(std::max<size_t>(divideCeil(items.size(), jobs), smallestBatch),
               session.compiler.batchSize);
  auto batchAt = [&](size_t index) {
    return items.drop_front(index * batchSize).take_front(batchSize);
  };
  auto judgeBatch = [&](size_t index) {
    ArrayRef<Item> batch = batchAt(index);
    std::vector<Verdict> verdicts(batch.size());
    describeStacks(true);
    session.forgetInputs();
    session.compiler.forEachCase(session, batch.size(), scaled, [&](size_t i) {
      Plan plan = batch[i].plan;
      if (session.compiler.isInProcess &&
          batch[i].input->size() > largeInputBytes)
        plan.jobs = divideCeil(jobs, items.size());
      verdicts[i] = accfuzz::judge(session, *batch[i].input, plan);
    });
    return verdicts;
  };
  std::vector<Verdict> all;
  for (auto [index, verdicts] :
       enumerate(mapIsolated(divideCeil(items.size(), batchSize), scaled,
                             judgeBatch, jobs, keepsOutput)))
    if (verdicts)
      append_range(all, std::move(*verdicts));
    else
      all.insert(all.end(), batchAt(index).size(),
                 Verdict::internalFailure(toString(verdicts.takeError())));
  return all;
}

} // namespace accfuzz
