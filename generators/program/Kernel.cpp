#include "generators/program/Kernel.h"

#include "generators/program/DataClause.h"

namespace accfuzz::program {

void Use::privatize(Function &out, Directive &directive) {
  std::string_view kind = "firstprivate";
  if (role != Role::Firstprivate)
    kind = role == Role::Reduce ? "reduction" : "private";
  Value copy = writePrivate(out, kind, name, recipe);
  directive.add(std::string(kind) + "Operands", copy);
  if (!choices.oneIn(odds::originalName))
    name = copy;
}

Kernel::Kernel(Choices &record, const KernelContext &context,
               Variables &variables, Symbols &symbols)
    : nest(record, context.nest), context(context), variables(variables),
      symbols(symbols) {
  Choices shape = record.takePart();
  unsigned filterCount = choose(shape, policy::filterCounts);
  unsigned sinkCount = shape.oneIn(odds::secondSink) ? 2 : 1;
  guard = choose(shape, policy::guards);
  if (guard == Guard::Branches && !nest.allowsBranches())
    guard = Guard::Structured;
  for (unsigned index = 0; index < 2; ++index) {
    Choices sink = record.takePart();
    Choices filter = record.takePart();
    if (index < sinkCount)
      sinks.push_back(planSink(sink));
    if (index < filterCount)
      filters.push_back(planFilter(filter));
  }
}

VariableList Kernel::variablesUsed() const {
  VariableList list;
  for (const Use &use : uses)
    list.push_back(use.variable);
  return list;
}

/// Without a `size`, an array has one element for each iteration.
Use &Kernel::use(Choices &choices, Kind kind, Role role, int size) {
  Variable &variable = variables.pick(choices, kind, variablesUsed());
  Section section;
  if (variable.rank != 0 && kind != Kind::Temporary) {
    Section room = variable.resident ? variable.section : Section();
    section.size = size < 0 ? nest.iterations() : size;
    section.first = room.first + choices.below(room.size - section.size + 1);
  }
  return uses.emplace_back(
      Use{.variable = &variable,
          .role = role,
          .section = section,
          .choices = Choices::fromSeed(choices.below(1 << 16)),
          .name = variable.value});
}

Element Kernel::element(Function &out, const Use &use,
                        const Value &ordinal) const {
  return use.variable->at(out, use.name, ordinal, use.section.first);
}

void Kernel::writeSinks(Function &out, Iteration &iteration) {
  auto writeAll = [&] {
    for (const Step &sink : sinks)
      sink(out, iteration);
  };
  if (guard == Guard::None) {
    writeAll();
    return;
  }
  Value passes = out.compare("ne", out.binary("andi", iteration.ordinal, 3), 1);
  if (guard == Guard::Structured) {
    out.region(StrCat("scf.if ", passes.name, " {"), writeAll);
    return;
  }
  std::string inside = out.freshBlock();
  std::string after = out.freshBlock();
  out.line(Substitute("cf.cond_br $0, $1, $2", passes.name, inside, after));
  out.line(inside + ":");
  writeAll();
  out.line("cf.br " + after);
  out.line(after + ":");
}

void Kernel::write(Function &out, const std::string &combined) {
  nest.write(
      out,
      [&](Directive &loop, size_t depth) {
        if (depth == 0 && !combined.empty())
          loop.addKeyword("combined", combined);
        for (Use &use : uses)
          if (use.firstLoop <= depth && depth < use.endLoop)
            use.privatize(out, loop);
      },
      [&](Iteration iteration) {
        for (const Step &filter : filters)
          filter(out, iteration);
        writeSinks(out, iteration);
      });
}

} // namespace accfuzz::program
