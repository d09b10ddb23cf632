/// Finds passes and their options in MLIR's registry, and runs them.

#include "mlir/Pass/PassRegistry.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "oracles/Passes.h"
#include "oracles/tool/Tool.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace accfuzz {

constexpr StringRef generalPasses[] = {"canonicalize", "cse", "sccp", "inline",
                                       "symbol-dce"};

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
dialectPasses(const LinkedDialect &dialect) {
  static std::map<const PassRules *, std::vector<std::string>> known;
  auto [entry, isNew] = known.try_emplace(dialect.passRules);
  if (!isNew)
    return entry->second;
  if (dialect.passRules)
    dialect.passRules->registerPasses();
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
  dialectPasses(dialect);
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

static std::string findPassError(Tool &tool, StringRef pass) {
  if (llvm::none_of(tool.passes(), [&](const PassDescription &listed) {
        return listed.name == passName(pass);
      }))
    return tool.path + " has no pass named '" + passName(pass).str() + "'";
  if (pass.contains('{') && !pass.ends_with("}"))
    return "'" + pass.str() + "' lacks its closing brace";
  const Reply *reply = tool.ask(Job::runPass(pass), "module {}");
  return reply && StringRef(reply->error.message).contains("option")
             ? "'" + pass.str() + "': " + reply->error.message
             : "";
}

std::string findPassError(Session &session, StringRef pass) {
  if (session.dialect.tool)
    return findPassError(*session.dialect.tool, pass);
  OpPassManager manager(ModuleOp::getOperationName(),
                        OpPassManager::Nesting::Implicit);
  return addPass(session.dialect, pass, manager);
}

bool runPass(Session &session, StringRef pass, Operation *module) {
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

/// A tool lists the passes of all its dialects, and only names tell them apart.
static bool isOwnPass(StringRef pass, StringRef dialect) {
  std::string longName = dialect == "omp" ? "openmp" : "open" + dialect.str();
  pass.consume_front("convert-");
  StringRef first = pass.split('-').first;
  return first == dialect || first == longName;
}

static std::vector<PassDescription> fuzzedPasses(Session &session) {
  std::vector<PassDescription> own, passes;
  Tool *tool = session.dialect.tool;
  if (tool)
    llvm::copy_if(tool->passes(), std::back_inserter(own),
                  [&](const PassDescription &pass) {
                    return isOwnPass(pass.name, session.grammar.dialect);
                  });
  else
    for (const std::string &name : dialectPasses(session.dialect))
      own.push_back(describePass(session, name));
  // Once more for each option, since each is another way through the pass.
  for (const PassDescription &pass : own)
    passes.insert(passes.end(), 1 + pass.options.size(), pass);
  for (StringRef name : generalPasses)
    if (!tool || llvm::any_of(tool->passes(),
                              [&](auto &pass) { return pass.name == name; }))
      passes.push_back({name.str(), {}});
  return passes;
}

std::vector<std::string> generatePipeline(Session &session, Choices choices) {
  static std::map<std::pair<const PassRules *, Tool *>,
                  std::vector<PassDescription>>
      known;
  auto [entry, isNew] =
      known.try_emplace({session.dialect.passRules, session.dialect.tool});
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
    text = pass.name +
           (settings.empty() ? "" : "{" + llvm::join(settings, " ") + "}");
  }
  return pipeline;
}

} // namespace accfuzz
