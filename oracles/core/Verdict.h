/// What oracles return.

#ifndef ACCFUZZ_ORACLES_CORE_VERDICT_H
#define ACCFUZZ_ORACLES_CORE_VERDICT_H

#include "compilers/Session.h"
#include "support/portable/Wire.h"
#include <map>

namespace accfuzz {

/// Worst first.
enum class Severity {
  WrongResult,
  Crash,
  LostMeaning,
  Unparsable,
  Invalid,
  Cosmetic
};

/// Who can run into a fault.
enum class Reach {
  /// A front end, with well-formed IR or a call of the public API.
  Builders,
  /// Only IR that the verifier ought to reject.
  MalformedIr,
  /// Only somebody who writes the text by hand.
  Text
};

/// What to do with the input to see a fault without accfuzz.
enum class Action {
  /// Parse and verify it.
  Read,
  CustomRoundTrip,
  GenericRoundTrip,
  /// Write and read bytecode of version `Fault::argument`.
  BytecodeRoundTrip,
  /// Parse `Fault::argument`, which is the same IR in other words.
  ReadSpelling,
  /// Exchange the two attributes in `Fault::argument`, which has a line each.
  SwapDevices,
  /// Run the C++ statements in `Fault::argument`.
  CallApi,
  /// Run `Fault::pass`. `Fault::argument` is its output, if that verifies.
  RunPass,
  /// Run it on a device, which no stock tool can.
  Offload
};

/// Something unusual in a module, such as "a negative step".
struct InputFeature {
  llvm::StringRef name;
  /// It is about a construct or its data, and not about what is inside one.
  bool isOfConstruct = false;
};

struct Fault {
  Severity severity;
  /// The code responsible, and what it does wrong. They must not depend on
  /// anything else in the input.
  std::string culprit, symptom;
  /// The op that showed it, if one is known.
  std::string op = {};
  /// What happened, for a person.
  std::string detail = {};
  /// For a difference: the property or operand group, and its text on each
  /// side. Empty text is an absent member.
  std::string member = {}, before = {}, after = {};
  Action action = Action::Read;
  std::string argument = {};
  Reach reach = Reach::Builders;
  /// How the action ends, if in a crash, even if the fault is the verifier's.
  std::optional<Crash::Kind> crash = {};
  /// The functions on that stack that have a source line.
  std::vector<std::string> locatedFunctions = {};
  /// For text that does not parse: the kind of error.
  Diagnostic::Kind parseError = Diagnostic::Other;
  /// A pass has reported an error, and has not failed.
  bool succeedsWithError = false;
  /// The right outcome is for the verifier to reject the input.
  bool shouldBeRejected = false;
  std::string oracle = {};
  /// The pass at fault, with its options.
  std::string pass = {};
  /// The module that shows it, if that is not the one that was judged.
  std::string input = {};
  /// Its signature is too coarse until the input has been reduced.
  bool isProvisional = false;
  /// For such a fault: what the input has, the most unusual first.
  std::vector<InputFeature> inputFeatures = {};
  std::vector<std::string> inputOps = {};
  /// `input` has been reduced as far as it goes.
  bool isReduced = false;

  std::string inputOr(const std::string &judged) const {
    return input.empty() ? judged : input;
  }
  bool passesLimit() const {
    return crash == Crash::Hang || crash == Crash::OutOfMemory;
  }
  bool locates(llvm::StringRef function) const {
    return llvm::is_contained(locatedFunctions, function);
  }
  std::string signature() const { return culprit + ": " + symptom; }
};

/// Why an input could not be judged, which says nothing about the input.
struct Failure {
  enum Kind {
    None,
    /// accfuzz's own code crashed, or its process ended.
    Internal,
    /// A program that it runs does not work.
    BrokenTool
  };
  Kind kind = None;
  std::string message = {};

  explicit operator bool() const { return kind != None; }
};

/// What an accepted module holds.
enum class Contents { Nothing, OtherDialects, DialectOps };

struct Verdict {
  std::vector<Fault> faults;
  /// Whether the module got past the verifier.
  bool isAccepted = false;
  /// Why MLIR refused the input; empty if it did not.
  std::string rejection;
  Diagnostic::Kind rejectionKind = Diagnostic::Other;
  Failure failure;
  Contents contents = Contents::Nothing;
  /// Whether a pass has succeeded, and whether one has refused its input.
  bool hasRunPass = false, hasDeclined = false;
  /// Why each check that was left out was left out.
  std::vector<std::string> skips;
  /// From an oracle: why it has not checked its property.
  std::string whyUnchecked;
  /// From `judge`: that reason, for each oracle of which no variant did.
  std::map<std::string, std::string> unchecked;
  /// How other builds read the module differently.
  std::vector<std::string> disagreements;
  /// The `shapeOf` each clause that did not parse, and so hid all else.
  std::vector<std::string> blockingShapes;

  static Verdict of(Fault fault) { return {.faults = {std::move(fault)}}; }
  static Verdict skipped(const std::string &why) {
    return {.skips = {why}, .whyUnchecked = why};
  }
  /// The module has nothing that the property is about, so nothing is left out.
  static Verdict inapplicable(std::string why) {
    return {.whyUnchecked = std::move(why)};
  }
  static Verdict internalFailure(const std::string &why) {
    return {.failure = {Failure::Internal, "accfuzz itself failed: " + why}};
  }
  static Verdict brokenTool(std::string why) {
    return {.failure = {Failure::BrokenTool, std::move(why)}};
  }

  /// Keeps one fault for each signature and op.
  void add(Fault fault);
  /// Adds one part of a check. A part that was skipped leaves the rest checked.
  void add(Verdict other);
  /// Adds up attempts at one property, which is unchecked only if all are.
  static Verdict ofAny(std::vector<Verdict> attempts);
  bool wasAccepted() const { return isAccepted && !failure; }
  const Fault *find(llvm::StringRef signature) const;
};

ACCFUZZ_WIRE_FIELDS(Fault, it.severity, it.culprit, it.symptom, it.op,
                    it.detail, it.member, it.before, it.after, it.action,
                    it.argument, it.reach, it.crash, it.locatedFunctions,
                    it.parseError, it.succeedsWithError, it.shouldBeRejected,
                    it.oracle, it.pass, it.input, it.isProvisional,
                    it.inputFeatures, it.inputOps, it.isReduced);
ACCFUZZ_WIRE_FIELDS(Failure, it.kind, it.message);
ACCFUZZ_WIRE_FIELDS(Verdict, it.faults, it.isAccepted, it.rejection,
                    it.rejectionKind, it.failure, it.contents, it.hasRunPass,
                    it.hasDeclined, it.skips, it.whyUnchecked, it.unchecked,
                    it.disagreements);

/// A fault of `culprit`, or of the function that the stack blames. A crash in
/// accfuzz's own code is no fault of MLIR's, and gives a `failure`.
Verdict verdictOf(const Crash &crash, Action action, std::string argument = {},
                  std::string culprit = {});

/// What a front end has done wrong, or why it gave no IR.
Verdict verdictOf(const Lowering &lowering);

/// Makes `Fault::detail` of a crash hold its stack, which takes time.
/// Returns the earlier setting.
bool describeStacks(bool enabled);

/// `text` as a C++ string literal, for `Action::CallApi`.
std::string cppLiteral(llvm::StringRef text);

llvm::StringRef nameOf(Severity severity);
llvm::StringRef nameOf(Reach reach);
std::optional<Severity> severityNamed(llvm::StringRef name);
std::optional<Reach> reachNamed(llvm::StringRef name);

} // namespace accfuzz

#endif // ACCFUZZ_ORACLES_CORE_VERDICT_H
