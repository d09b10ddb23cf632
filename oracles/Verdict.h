/// What oracles return.

#ifndef ACCFUZZ_ORACLES_VERDICT_H
#define ACCFUZZ_ORACLES_VERDICT_H

#include "llvm/ADT/StringRef.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace accfuzz {

struct Crash;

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

constexpr llvm::StringRef errorWithSuccess = "reports an error and succeeds";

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
  /// The action ends in a crash, even if the fault is the verifier's.
  bool crashed = false;
  /// The right outcome is for the verifier to reject the input.
  bool shouldBeRejected = false;
  std::string oracle = {};
  /// The pass at fault, with its options.
  std::string pass = {};
  /// The module that shows it, if that is not the one that was judged.
  std::string input = {};
  /// `detail` as it was before the input was reduced to name the fault.
  std::string firstDetail = {};
  /// Its signature is too coarse until the input has been reduced.
  bool isProvisional = false;
  /// `input` has been reduced as far as it goes.
  bool isReduced = false;

  std::string inputOr(const std::string &judged) const {
    return input.empty() ? judged : input;
  }
  /// Whether it is a hang or a full memory.
  bool passesLimit() const {
    return symptom == "hangs" || symptom == "runs out of memory";
  }
  /// Whether the stack in `detail` has this function, with a source line.
  bool locates(const std::string &function) const {
    return detail.find(" " + function + " ") != std::string::npos;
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
  /// Why MLIR refused the input; empty if it did not.
  std::string rejection;
  Failure failure;
  Contents contents = Contents::Nothing;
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
  /// A pass went wrong, even if its fault has since been dropped as known.
  bool hasBrokenPass = false;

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
  /// Whether the module got past the verifier.
  bool wasAccepted() const;
  const Fault *find(llvm::StringRef signature) const;
  /// The fault with the same signature, or else for a crash any crash: where a
  /// stack overflow or a wild write ends differs from run to run.
  const Fault *findAgain(const Fault &earlier) const;
};

/// A fault of `culprit`, or of the function that the stack blames. A crash in
/// accfuzz's own code is no fault of MLIR's, and gives a `failure`.
Verdict verdictOf(const Crash &crash, Action action, std::string argument = {},
                  std::string culprit = {});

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

#endif // ACCFUZZ_ORACLES_VERDICT_H
