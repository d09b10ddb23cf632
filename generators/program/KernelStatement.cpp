/// A statement that runs a kernel: in a construct, in a routine, or on the
/// host.

#include "generators/program/ComputeConstruct.h"
#include "generators/program/Generator.h"

namespace accfuzz::program {

/// Writes `memref.get_global` for each use that has no value yet.
static void nameGlobals(Function &out, std::deque<Use> &uses) {
  for (Use &use : uses)
    if (!use.name)
      use.name = use.variable->getGlobal(out);
}

/// The uses as the caller of a routine sees them: only arguments.
static std::deque<Use> asArguments(const std::deque<Use> &uses) {
  std::deque<Use> arguments;
  for (const Use &use : uses) {
    Role role = use.role == Role::Reduce ? Role::Update : use.role;
    if (role == Role::Private || role == Role::Firstprivate)
      role = Role::Read;
    arguments.push_back({.variable = use.variable,
                         .role = role,
                         .section = use.section,
                         .choices = use.choices,
                         .name = use.name});
  }
  return arguments;
}

static void writeCall(Function &out, const std::string &callee,
                      const std::deque<Use> &uses) {
  std::vector<Value> arguments;
  arguments.reserve(uses.size());
  for (const Use &use : uses)
    arguments.push_back(use.name);
  out.line(Substitute("func.call @$0($1) : ($2) -> ()", callee,
                      namesOf(arguments), typesOf(arguments)));
}

static std::string_view levelOf(const Nest &nest) {
  if (nest.uses(&LoopSchedule::gang))
    return "gang";
  if (nest.uses(&LoopSchedule::worker))
    return "worker";
  return nest.uses(&LoopSchedule::vector) ? "vector" : "seq";
}

/// Writes a routine whose body is the kernel's orphaned loops.
static std::string writeRoutine(Choices &choices, Kernel &kernel,
                                Symbols &symbols) {
  Function out(symbols.grammar);
  std::vector<Value> parameters;
  for (Use &use : kernel.uses) {
    use.name = parameters.emplace_back(out.fresh(use.name.type));
    if (use.variable->storage == Storage::Declared && choices.oneIn(2))
      use.name = use.variable->getGlobal(out);
  }
  kernel.write(out);
  out.line("return");

  std::string name = symbols.freshName("routine");
  Directive routine(out.grammar, "routine");
  routine.addKeyword(levelOf(kernel.nest), anyDevice);
  symbols.addFunction(
      name, parameters,
      StrCat(" attributes {", symbols.addRoutine(name, routine), "}"), out);
  return name;
}

/// Writes the device's version of a routine that has a construct of its own.
static std::string writeSpecialized(Choices &choices, Kernel &kernel,
                                    const KernelContext &context,
                                    Symbols &symbols) {
  Function out(symbols.grammar);
  std::vector<Value> parameters;
  std::deque<Variable> locals;
  ComputeConstruct construct(out, *context.construct);
  construct.addLaunchSizes(choices, context.nest.gangDimensions);
  for (Use &use : kernel.uses) {
    use.name = parameters.emplace_back(out.fresh(use.name.type));
    use.variable =
        &locals.emplace_back(Variable{.kind = use.variable->kind,
                                      .storage = use.variable->storage,
                                      .rank = use.variable->rank,
                                      .value = use.name});
    construct.addUse(use);
  }
  construct.write(choices, [&] { kernel.write(out); });
  out.line("return");

  std::string name = symbols.freshName("specialized");
  Directive routine(out.grammar, "routine");
  routine.addKeyword("seq", anyDevice);
  symbols.addFunction(
      name, parameters,
      Substitute(" attributes {$0, acc.specialized_routine = "
                 "#acc.specialized_routine<@$1_info, <seq>, \"$1\">}",
                 symbols.addRoutine(name, routine), name),
      out);
  return name;
}

static KernelContext chooseContext(Choices &choices, Placement placement,
                                   Construct kind) {
  bool inRoutine = placement == Placement::DeviceRoutine;
  KernelContext context;
  NestContext &nest = context.nest;
  nest.isOrphan =
      placement != Placement::Construct && placement != Placement::Specialized;
  if (!nest.isOrphan)
    context.construct = kind;
  if (kind == Construct::Parallel && (inRoutine || !nest.isOrphan))
    nest.gangDimensions =
        std::min(choose(choices, policy::gangDimensions), inRoutine ? 1U : 3U);
  nest.allowsGang = !inRoutine;
  nest.takesSizes = context.construct == Construct::Kernels && choices.oneIn(2);
  context.allowsImplicitPrivate =
      placement == Placement::Construct && kind != Construct::Kernels;
  return context;
}

void Generator::kernel(Choices &record) {
  Choices shape = record.takePart();
  Choices conditions = record.takePart();
  Choices sizes = record.takePart();
  Choices ordering = record.takePart();
  Choices details = record.takePart();
  Placement placement = choose(shape, policy::placements);
  Construct kind = choose(shape, policy::constructs);
  KernelContext context = chooseContext(shape, placement, kind);
  Kernel kernel(record, context, variables, symbols);
  VariableList used = kernel.variablesUsed();

  std::string callee;
  std::deque<Use> arguments = asArguments(kernel.uses);
  if (placement == Placement::Specialized)
    callee = writeSpecialized(details, kernel, context, symbols);
  else if (placement == Placement::DeviceRoutine ||
           placement == Placement::HostRoutine)
    callee = writeRoutine(details, kernel, symbols);
  std::deque<Use> &uses = callee.empty() ? kernel.uses : arguments;
  std::string combined;
  auto body = [&] {
    nameGlobals(main, uses);
    if (callee.empty())
      kernel.write(main, combined);
    else
      writeCall(main, callee, uses);
  };
  if (placement == Placement::HostRoutine ||
      placement == Placement::HostOrphan) {
    onHost(ordering, used, body);
    return;
  }

  bool nests = placement == Placement::Specialized;
  ComputeConstruct construct(main, nests ? Construct::Serial : kind);
  bool fallsBack = !nests && construct.addConditions(conditions);
  if (!context.nest.takesSizes)
    construct.addLaunchSizes(sizes, context.nest.gangDimensions);
  if (callee.empty() && !kernel.nest.loops.empty() &&
      shape.oneIn(odds::combined))
    combined = construct.makeCombined();
  auto writeConstruct = [&] {
    for (Use &use : uses)
      construct.addUse(use);
    if (!kernel.hasImplicitTable)
      construct.addDefault(details);
    construct.write(details, body);
  };
  if (fallsBack) {
    onHost(ordering, used, writeConstruct);
    return;
  }

  // The local thread reads what is firstprivate, before any `wait` clause acts.
  VariableList readByHost;
  for (const Use &use : uses)
    if (use.role == Role::Firstprivate ||
        use.variable->kind == Kind::Temporary ||
        (use.variable->rank == 0 && use.role == Role::Read))
      readByHost.push_back(use.variable);
  queues.synchronize(ordering, readByHost);
  construct.async = queues.schedule(ordering, construct.directive, used);
  writeConstruct();
}

} // namespace accfuzz::program
