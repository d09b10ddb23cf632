/// The acc dialect as it is linked, and what its passes promise, by their
/// descriptions in `Passes.td`.

#include "oracles/acc/Acc.h"
#include "generators/acc/AccRules.h"
#include "mlir/Conversion/OpenACCToSCF/ConvertOpenACCToSCF.h"
#include "mlir/Dialect/OpenACC/Transforms/Passes.h"
#include "oracles/core/PassRules.h"
#include "runtime/Execution.h"

using llvm::StringRef;

namespace accfuzz {

constexpr StringRef forHost = "acc-specialize-for-host";
constexpr StringRef forDevice = "acc-specialize-for-device";
constexpr StringRef ifLowering = "acc-if-clause-lowering";
constexpr StringRef hostFallback =
    "acc-specialize-for-host{enable-host-fallback=true}";

static void registerAccPasses() {
  mlir::acc::registerOpenACCPasses();
  mlir::registerPass([] { return mlir::createConvertOpenACCToSCFPass(); });
}

/// The value of a boolean option, in any way that it can be written.
static bool isSet(StringRef pass, StringRef option, bool otherwise) {
  size_t start = pass.find(option);
  if (start == StringRef::npos)
    return otherwise;
  StringRef value = pass.substr(start + option.size());
  return !value.starts_with_insensitive("=false") && !value.starts_with("=0");
}

static PassContract contractOf(StringRef pass, const Execution &run) {
  StringRef name = passName(pass);
  bool isFallback =
      name == forHost && isSet(pass, "enable-host-fallback", false);
  bool removesConstructs =
      isFallback || llvm::is_contained({ifLowering, forDevice,
                                        StringRef("acc-compute-lowering"),
                                        StringRef("acc-routine-lowering")},
                                       name);
  bool isImplicitData = name == "acc-implicit-data";

  PassContract contract{.hasOneMemory = isFallback};
  if (run.dependsOnLaunch)
    contract.exemption = "the result depends on the number of gangs";
  else if (isFallback && run.gangRedundantEffects)
    contract.exemption = "host fallback runs one gang";
  else if (name == forHost && !isFallback && run.runsOrphansOnDevice)
    contract.exemption =
        "the host's version of a routine would run on the device";
  else if (removesConstructs && run.writesImplicitPrivate)
    contract.exemption = "acc-implicit-data must run first";
  else if ((removesConstructs || name == forHost || isImplicitData ||
            name == "acc-recipe-materialization") &&
           run.namesOriginalOfPrivate)
    contract.exemption = "openacc-legalize-data-values must run first";
  else if (isImplicitData && run.impliesReductionCopy &&
           !isSet(pass, "enable-implicit-reduction-copy", true))
    contract.exemption = "the option turns the implied copy off";
  return contract;
}

static std::vector<StringRef> builtOn(StringRef pass) {
  StringRef name = passName(pass);
  // The greedy rewriter folds and erases dead ops, as `canonicalize` does.
  if (name == ifLowering)
    return {"canonicalize", forDevice, forHost, hostFallback};
  if (name == forHost)
    return {"canonicalize", forDevice};
  if (llvm::is_contained({forDevice, StringRef("inline"), StringRef("cse"),
                          StringRef("sccp"), StringRef("acc-loop-tiling"),
                          StringRef("acc-legalize-serial")},
                         name))
    return {"canonicalize"};
  return {};
}

/// The `if` lowering deals with constructs and their data. It leaves what is
/// inside them to the host patterns.
static StringRef handlerOf(StringRef pass, InputFeature feature) {
  return passName(pass) == ifLowering && !feature.isOfConstruct
             ? StringRef(forHost)
             : pass;
}

/// Tiling computes with steps, and the others remove private copies. Reduction
/// takes either away where it is needless, but not always a block or a range.
static StringRef likeliestFeatureOf(StringRef pass) {
  if (passName(pass) == "acc-loop-tiling")
    return negativeStepFeature;
  return llvm::is_contained({forHost, forDevice, ifLowering}, passName(pass))
             ? privatizedFeature
             : "";
}

const PassRules &accPassRules() {
  static const PassRules rules{builtOn, accFeaturesOf, contractOf, handlerOf,
                               likeliestFeatureOf};
  return rules;
}

const LinkedDialect &accDialect() {
  static const LinkedDialect dialect{.grammar = &accGrammar(),
                                     .callAccessors = callAccAccessors,
                                     .callQueries = callAccQueries,
                                     .callBuilders = callAccBuilders,
                                     .passRules = &accPassRules(),
                                     .registerPasses = registerAccPasses,
                                     .longName = "OpenACC",
                                     .hasFortran = true,
                                     .notes =
                                         uncheckedAccMethods(accGrammar())};
  return dialect;
}

} // namespace accfuzz
