/// A nest of loops: its ranges, and who runs its iterations on each device.

#ifndef ACCFUZZ_GENERATORS_PROGRAM_NEST_H
#define ACCFUZZ_GENERATORS_PROGRAM_NEST_H

#include "generators/program/Directive.h"

namespace accfuzz::program {

struct Range {
  std::string type;
  int64_t first = 0;
  int64_t limit = 0;
  int64_t step = 1;
  int count = 0;
  bool inclusive = false;
};

/// The clauses of a loop for one device type.
struct LoopSchedule {
  std::string_view device = anyDevice;
  /// Empty to keep the default's.
  std::string_view mode;
  bool gang = false;
  bool worker = false;
  bool vector = false;
  /// 0 for no `dim` argument.
  unsigned gangDimension = 0;
  bool tile = false;
};

struct Loop {
  LoopForm form = LoopForm::Control;
  std::vector<Range> ranges;
  std::vector<LoopSchedule> schedules;
  /// For the spelling of its operands.
  Choices choices;
};

/// What the code around a nest demands of it.
struct NestContext {
  /// The outermost loops must share out this many dimensions of gangs.
  unsigned gangDimensions = 0;
  bool allowsGang = true;
  /// Not lexically inside a compute construct.
  bool isOrphan = false;
  /// Only in `kernels` may a loop give its own number of gangs, workers or
  /// lanes.
  bool takesSizes = false;
};

/// The state of an iteration, as i64 values.
struct Iteration {
  /// From 0, in the order of a sequential run.
  Value ordinal;
  /// Depends on every induction variable.
  Value value;
};

class Nest {
public:
  /// Takes 2 * `maxDepth` + 1 parts of the record.
  Nest(Choices &record, const NestContext &context);

  int iterations() const;
  /// On every device, one iteration ends before the next starts.
  bool isSequential() const;
  bool uses(bool LoopSchedule::*level) const;
  /// The innermost body may have several blocks.
  bool allowsBranches() const;

  /// `decorate` may add clauses to each loop, outermost first.
  using Decorator = llvm::function_ref<void(Directive &, size_t depth)>;
  using Inner = llvm::function_ref<void(const Iteration &)>;
  void write(Function &out, Decorator decorate, Inner body);

  static constexpr unsigned maxDepth = 3;
  std::vector<Loop> loops;

private:
  void writeFrom(Function &out, size_t depth, const Iteration &outer,
                 Decorator decorate, Inner body);
  void addSchedule(Function &out, Loop &loop, const LoopSchedule &schedule,
                   Directive &op) const;

  NestContext context;
};

} // namespace accfuzz::program

#endif // ACCFUZZ_GENERATORS_PROGRAM_NEST_H
