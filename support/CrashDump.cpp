/// Reads what LLVM's signal handler and the sanitizers print.

#include "support/Program.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <cstring>

using namespace llvm;

namespace accfuzz {

/// With no debug information, only its name says that a class in an anonymous
/// namespace is MLIR's core, and not the dialect's.
static bool isCoreClass(StringRef function) {
  static const Regex core("^(Operation|TopLevel|CustomOpAsm|DummyAlias|Greedy|"
                          "RegionPatternRewrite|MultiOpPatternRewrite)");
  return core.match(function);
}

/// The same, for what mlir-tblgen writes anew for each op.
static bool looksGenerated(StringRef function) {
  static const Regex generated("::(getODS|verifyInvariants)");
  return generated.match(function);
}

/// `#4 0xADDRESS FUNCTION FILE:LINE:COLUMN`, `… FUNCTION (MODULE+0xOFFSET)`,
/// or with no symbolizer `4 MODULE 0xADDRESS FUNCTION + OFFSET`.
static std::optional<Frame> parseFrame(StringRef line) {
  static const Regex start("^ *#?[0-9]+ +([^ ]+ +)?0x[0-9a-f]+ ?(in )?");
  static const Regex end("(^| )(\\(([^ ]+)\\+0x[0-9a-f]+\\).*|([^ "
                         "]+):([0-9]+):[0-9]+|\\+ [0-9]+)$");
  SmallVector<StringRef> head, tail;
  if (!start.match(line, &head))
    return std::nullopt;
  StringRef function = line.drop_front(head[0].size());
  if (end.match(function, &tail))
    function = function.drop_back(tail[0].size());
  tail.resize(6);

  std::string module =
      sys::path::filename(tail[3].empty() ? head[1].trim() : tail[3]).str();
  std::string name = function.empty() ? "??" : plainFunctionName(function);
  // A stripped program has only addresses to tell its functions apart by. A
  // library exports enough names.
  if (function.empty() && !tail[3].empty() &&
      !StringRef(module).contains(".so"))
    name = module + "+" + tail[2].split('+').second.split(')').first.str();
  if (static const Regex system("^lib(c|m|stdc\\+\\+|c\\+\\+|LLVM)[.-]");
      system.match(module))
    return Frame{module + "!" + name};
  unsigned lineNumber = 0;
  tail[5].getAsInteger(10, lineNumber);
  if (lineNumber > 0)
    return Frame::at(name, tail[4], lineNumber);
  Frame frame = Frame::at(name, isCoreClass(name) ? "" : module, 0);
  if (frame.origin == Frame::HandWritten && looksGenerated(name))
    frame.origin = Frame::Generated;
  return frame;
}

static std::vector<Frame> parseStack(StringRef dump) {
  std::vector<Frame> frames;
  for (StringRef line : split(dump, '\n')) {
    std::optional<Frame> frame = parseFrame(line);
    if (frame ? is_contained({"performActions", "mlir::MlirOptMain", "main"},
                             frame->function)
              : line.empty() && !frames.empty())
      break;
    if (!frame)
      continue;
    frames.push_back(std::move(*frame));
    // All up to here is the handler and the C library's way to it.
    if (static const Regex handler(
            "SignalHandler|PrintStackTrace|__restore_rt|(^|[!_])(raise|abort|"
            "pthread_kill|assert_fail)");
        handler.match(frames.back().function))
      frames.clear();
    // Further out is the enclosing op's code, which a stripped program has no
    // name to tell apart by.
    else if (static const Regex entry("Op::(parse|print)$");
             entry.match(frames.back().function))
      break;
  }
  return frames;
}

/// One sample of a hang is anywhere below the function that never returns. Only
/// the pass, or else the op's own method, is the same each time.
static void dropInnerFrames(std::vector<Frame> &frames) {
  static const Regex pass("runOnOperation$"),
      method("Op::(verify|parse|print)[A-Za-z]*$");
  auto innermost = [&](const Regex &pattern) {
    return find_if(frames, [&](const Frame &frame) {
      return pattern.match(frame.function);
    });
  };
  auto first = innermost(pass);
  frames.erase(frames.begin(),
               first == frames.end() ? innermost(method) : first);
}

std::optional<Crash> crashOf(const ProgramRun &run) {
  static const Regex cause(
      "^.*(Assertion `.*' failed)|^(LLVM ERROR: .*)|"
      "^(UNREACHABLE executed.*)|^(fatal internal error.*)|"
      "ERROR: ([A-Za-z]+Sanitizer: [A-Za-z-]+)",
      Regex::Newline);
  // A shell script in front of the program turns a signal into a status.
  bool hasDied = run.signal || run.status > 1;
  StringRef errors = run.errors;
  if (!run.whyNotRun().empty() ||
      (!hasDied && !run.limit && !errors.contains("Sanitizer: ") &&
       !errors.contains("LLVM ERROR: ")))
    return std::nullopt;
  size_t dump =
      std::min(errors.rfind("PLEASE submit"), errors.rfind("==ERROR"));
  errors = errors.substr(
      dump == StringRef::npos ? 0 : dump - std::min<size_t>(dump, 2048));

  SmallVector<StringRef> groups;
  std::vector<Frame> frames = parseStack(errors);
  if (run.limit)
    dropInnerFrames(frames);
  Crash crash{.kind = Crash::Signal, .stack = Stack::of(std::move(frames))};
  if (run.limit) {
    crash.kind = *run.limit;
    crash.message = crash.kind == Crash::Hang ? "the time limit was passed"
                                              : "the memory limit was passed";
  } else if (cause.match(errors, &groups)) {
    crash.kind = !groups[1].empty()   ? Crash::Assertion
                 : !groups[5].empty() ? Crash::Sanitizer
                                      : Crash::FatalError;
    crash.message = join(drop_begin(groups), "");
  } else if (hasDied) {
    crash.message = run.signal ? strsignal(run.signal)
                               : "exit status " + itostr(run.status);
  } else {
    return std::nullopt;
  }
  return crash;
}

} // namespace accfuzz
