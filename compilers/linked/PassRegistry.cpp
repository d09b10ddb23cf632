/// Finds passes and their options in MLIR's registry, and runs them.

#include "mlir/Pass/PassRegistry.h"
#include "compilers/linked/Linked.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace mlir;

namespace accfuzz {

/// The registry lists its passes only as command-line options.
static std::vector<std::string> registeredPasses() {
  auto earlier = llvm::cl::getRegisteredOptions();
  PassPipelineCLParser parser("", "");
  std::vector<std::string> names;
  llvm::SmallPtrSet<llvm::cl::Option *, 4> added;
  for (auto [name, option] : llvm::cl::getRegisteredOptions()) {
    if (earlier.contains(name))
      continue;
    added.insert(option);
    if (PassInfo::lookup(name))
      names.push_back(name.str());
  }
  for (llvm::cl::Option *option : added)
    option->removeArgument();
  return names;
}

/// Registers the dialect's passes and the general ones, and names the former.
static const std::vector<std::string> &
registerPassesOf(const LinkedDialect &dialect) {
  static std::map<void (*)(), std::vector<std::string>> known;
  auto [entry, isNew] = known.try_emplace(dialect.registerPasses);
  if (!isNew)
    return entry->second;
  if (dialect.registerPasses)
    dialect.registerPasses();
  static llvm::StringSet<> claimed(llvm::from_range, generalPasses);
  for (const std::string &name : registeredPasses())
    if (claimed.insert(name).second)
      entry->second.push_back(name);
  llvm::sort(entry->second);
  registerCanonicalizerPass();
  registerCSEPass();
  registerSCCPPass();
  registerInlinerPass();
  registerSymbolDCEPass();
  return entry->second;
}

static std::string addPass(const LinkedDialect &dialect, StringRef pass,
                           OpPassManager &manager) {
  if (withoutNesting(pass) != pass)
    return addPass(dialect, withoutNesting(pass), manager.nest("func.func"));
  registerPassesOf(dialect);
  auto [name, options] = pass.split('{');
  if (!PassInfo::lookup(name) && dialect.registerOtherPasses)
    dialect.registerOtherPasses();
  const PassInfo *info = PassInfo::lookup(name);
  if (!info)
    return "there is no pass named '" + name.str() + "'";
  if (pass.contains('{') && !options.consume_back("}"))
    return "'" + pass.str() + "' lacks its closing brace";
  std::string error;
  if (failed(info->addToPipeline(manager, options,
                                 [&](const Twine &message) {
                                   error = message.str();
                                   return failure();
                                 })) &&
      error.empty())
    error = "bad options";
  return error.empty()
             ? ""
             : "'" + pass.str() + "': " + StringRef(error).rtrim().str();
}

std::string LinkedCompiler::findPassError(Session &session, StringRef pass) {
  OpPassManager manager(ModuleOp::getOperationName(),
                        OpPassManager::Nesting::Implicit);
  return addPass(session.dialect, pass, manager);
}

bool LinkedCompiler::runPass(Session &session, StringRef pass, Operation *,
                             Operation *module) {
  // The general passes take long to set up, and keep nothing from run to run.
  // One is out of the cache while it runs, so a crash cannot leave it there.
  std::shared_ptr<void> &slot = session.cached(pass);
  auto manager = std::static_pointer_cast<PassManager>(std::move(slot));
  if (!manager) {
    manager = std::make_shared<PassManager>(&session.context(),
                                            ModuleOp::getOperationName(),
                                            PassManager::Nesting::Implicit);
    manager->enableVerifier(false);
    addPass(session.dialect, pass, *manager);
  }
  session.diagnostic = {};
  bool hasRun = succeeded(manager->run(module));
  if (llvm::is_contained(generalPasses, pass))
    slot = std::move(manager);
  return hasRun;
}

/// An option's kind shows in its default, as the pass prints it.
static PassDescription describePass(Session &session, const std::string &name) {
  OpPassManager manager(ModuleOp::getOperationName(),
                        OpPassManager::Nesting::Implicit);
  addPass(session.dialect, name, manager);
  std::string printed;
  llvm::raw_string_ostream stream(printed);
  manager.printAsTextualPipeline(stream);

  PassDescription pass{name, {}};
  OwnedOp empty(ModuleOp::create(UnknownLoc::get(&session.context())));
  guarded([&] {
    pass.needsNesting =
        !session.compiler.runPass(session, name, empty.get(), empty.get());
  });
  for (StringRef setting : llvm::split(
           StringRef(printed).split('{').second.split('}').first, ' ')) {
    auto [option, value] = setting.split('=');
    std::vector<std::string> values;
    if (value == "true" || value == "false")
      values = {value == "true" ? "false" : "true"};
    else if (!value.empty() && llvm::all_of(value, llvm::isDigit))
      values = {"1", "2", "3", "5"};
    else if (llvm::is_contained(session.grammar.devices, value))
      for (StringRef device : session.grammar.rules->concreteDevices)
        values.push_back(device.str());
    for (std::string &each : values)
      each.insert(0, option.str() + "=");
    if (!values.empty())
      pass.options.push_back(std::move(values));
  }
  return pass;
}

std::vector<PassDescription> LinkedCompiler::dialectPasses(Session &session) {
  std::vector<PassDescription> passes;
  for (const std::string &name : registerPassesOf(session.dialect))
    passes.push_back(describePass(session, name));
  return passes;
}

} // namespace accfuzz
