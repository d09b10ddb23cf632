#include "oracles/core/PassRules.h"

#include "mlir/IR/Operation.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace accfuzz {

static std::vector<PassDescription> fuzzedPasses(Session &session) {
  std::vector<PassDescription> passes;
  // Once more for each option, since each is another way through the pass.
  for (const PassDescription &pass : session.compiler.dialectPasses(session))
    passes.insert(passes.end(), 1 + pass.options.size(), pass);
  for (StringRef name : generalPasses)
    if (session.findPassError(name).empty())
      passes.push_back({name.str(), {}});
  return passes;
}

std::vector<std::string> generatePipeline(Session &session, Choices choices) {
  static std::map<std::pair<const PassRules *, Compiler *>,
                  std::vector<PassDescription>>
      known;
  auto [entry, isNew] =
      known.try_emplace({session.dialect.passRules, &session.compiler});
  std::vector<PassDescription> &passes = entry->second;
  if (isNew)
    passes = fuzzedPasses(session);
  if (passes.empty())
    return {};

  std::vector<std::string> pipeline(choices.pick({1, 1, 1, 1, 2, 3}));
  for (std::string &text : pipeline) {
    const PassDescription &pass = choices.pick(passes);
    SmallVector<StringRef> settings;
    for (const std::vector<std::string> &values : pass.options)
      if (choices.oneIn(2))
        settings.push_back(choices.pick(values));
    text =
        pass.name + (settings.empty() ? "" : "{" + join(settings, " ") + "}");
    if (pass.needsNesting)
      text = (inFunctions + text + ")").str();
  }
  return pipeline;
}

bool usesErasedValue(mlir::Operation *module) {
  DenseSet<mlir::Value> defined;
  module->walk([&](mlir::Operation *op) {
    defined.insert_range(op->getResults());
    for (mlir::Region &region : op->getRegions())
      for (mlir::Block &block : region)
        defined.insert_range(block.getArguments());
  });
  auto isDefined = [&](mlir::Value value) { return defined.contains(value); };
  return module
      ->walk([&](mlir::Operation *op) {
        return all_of(op->getOperands(), isDefined)
                   ? mlir::WalkResult::advance()
                   : mlir::WalkResult::interrupt();
      })
      .wasInterrupted();
}

void describeInput(Fault &fault, const Case &input, const PassRules *rules) {
  if (rules)
    fault.inputFeatures = rules->featuresOf(input);
  // The most specific op first. Ops with clauses or results are in most inputs.
  SmallVector<std::tuple<int, int, StringRef>> ops;
  auto collect = [&](auto &self, const Op &op, int depth) -> void {
    if (op.spec && !op.spec->hasTrait("IsTerminator"))
      ops.emplace_back(2 * !op.clauses.empty() + !op.results.empty(), -depth,
                       op.name);
    for (const Region &region : op.regions)
      for (const Block &block : region)
        for (const Op &inner : block.ops)
          self(self, inner, depth + 1);
  };
  collect(collect, input.module, 0);
  sort(ops);
  for (auto [isCommon, depth, name] : ops)
    if (!is_contained(fault.inputOps, name))
      fault.inputOps.emplace_back(name);
}

} // namespace accfuzz
