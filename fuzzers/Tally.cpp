#include "fuzzers/Tally.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accfuzz {

Tally::Tally(const Grammar &grammar, Contents needed)
    : grammar(grammar), needed(needed), firstCells{0} {
  for (const OpSpec &spec : grammar.ops)
    firstCells.push_back(firstCells.back() +
                         spec.clauses.size() * grammar.devices.size());
  reset();
}

void Tally::reset() {
  counts = {.casesByOp = std::vector<int64_t>(grammar.ops.size()),
            .validByOp = std::vector<int64_t>(grammar.ops.size()),
            .validByCell = std::vector<int64_t>(firstCells.back())};
}

Tally::Census Tally::censusOf(const Case &source) const {
  Census census;
  auto add = [](SmallVectorImpl<size_t> &indices, size_t index) {
    if (!is_contained(indices, index))
      indices.push_back(index);
  };
  source.module.walkConst([&](const Op &op) {
    census.size += &op != &source.module;
    if (!op.spec)
      return;
    size_t index = op.spec - grammar.ops.data();
    add(census.ops, index);
    for (auto [position, clause] : enumerate(op.clauses))
      for (const ClauseEntry &entry : clause.entries)
        add(census.cells, firstCells[index] +
                              position * grammar.devices.size() +
                              (find(grammar.devices, entry.device) -
                               grammar.devices.begin()));
  });
  return census;
}

void Tally::note(const Census &census, const Plan &plan,
                 const Verdict &verdict) {
  counts.ops += census.size;
  bool isEmpty = verdict.contents < needed;
  bool isValid = verdict.wasAccepted() && !isEmpty;
  ++counts.cases;
  counts.valid += isValid;
  counts.judged += isValid && verdict.unchecked.size() < plan.oracles.size();
  if (verdict.wasAccepted() && isEmpty)
    ++counts.skips["the case has no op of the dialect"];
  if (verdict.failure)
    ++counts.skips[verdict.failure.message];
  counts.crashes += any_of(verdict.faults, [](const Fault &fault) {
    return fault.crash.has_value();
  });
  for (const std::string &skip : verdict.skips)
    ++counts.skips[skip];
  for (const std::string &how : verdict.disagreements)
    ++counts.disagreements[how];
  for (size_t op : census.ops) {
    ++counts.casesByOp[op];
    counts.validByOp[op] += isValid;
  }
  for (size_t cell : census.cells)
    counts.validByCell[cell] += isValid;
}

Statistics Tally::take(StringRef target) {
  Statistics statistics;
  statistics.targets[target.str()] = {{"cases", counts.cases},
                                      {"valid", counts.valid},
                                      {"judged", counts.judged},
                                      {"ops", counts.ops},
                                      {"crashes", counts.crashes}};
  statistics.skips[target.str()] = std::move(counts.skips);
  if (!counts.disagreements.empty())
    statistics.disagreements[target.str()] = std::move(counts.disagreements);
  for (auto [index, spec] : enumerate(grammar.ops)) {
    if (counts.ops == 0)
      break;
    statistics.ops[spec.name] = {{"cases", counts.casesByOp[index]},
                                 {"valid", counts.validByOp[index]}};
    size_t cell = firstCells[index];
    for (const ClauseRule *clause : spec.clauses)
      for (const std::string &device : grammar.devices)
        statistics.clauses[spec.name + " " + clause->name.str()][device] =
            counts.validByCell[cell++];
  }
  reset();
  return statistics;
}

} // namespace accfuzz
