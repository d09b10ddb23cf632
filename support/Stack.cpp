#include "support/Stack.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <absl/strings/str_replace.h>
#include <dlfcn.h>
#include <link.h>
#include <set>
#include <unordered_map>
#include <unwind.h>

using namespace llvm;

// The address and flags of each instrumented edge; null with no overlay.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] const uintptr_t __start___sancov_pcs[],
    __stop___sancov_pcs[];
// NOLINTEND(bugprone-reserved-identifier)

namespace accfuzz {

/// A stack this deep has overflowed. LLVM prints 256 frames at most.
constexpr size_t overflowDepth = 240;

Stack Stack::of(std::vector<Frame> frames) {
  static std::set<std::vector<Frame>> known;
  Stack stack;
  stack.foreign = &*known.insert(std::move(frames)).first;
  return stack;
}

void Stack::capture() {
  foreign = nullptr;
  size = 0;
  startsAtSignal = startsVaguely = false;
  _Unwind_Backtrace(
      [](_Unwind_Context *context, void *self) {
        Stack &stack = *static_cast<Stack *>(self);
        int wasInterrupted = 0;
        uintptr_t address = _Unwind_GetIPInfo(context, &wasInterrupted);
        if (wasInterrupted) {
          stack.size = 0;
          stack.startsAtSignal = true;
        }
        // A return address may already belong to the next line.
        stack.addresses[stack.size++] = address - !wasInterrupted;
        return stack.size < stack.addresses.size() ? _URC_NO_REASON
                                                   : _URC_END_OF_STACK;
      },
      this);
}

void Stack::keepCommonWith(const Stack &other) {
  // A stack that was cut short has lost the end that both share.
  if (size == addresses.size() || other.size == addresses.size())
    return;
  unsigned common = 0;
  while (common < std::min(size, other.size) &&
         addresses[size - 1 - common] ==
             other.addresses[other.size - 1 - common])
    ++common;
  // Unwinding stops at once in code with no tables for it, such as the PLT.
  if (common == 0) {
    if (other.size > size)
      *this = other;
    return;
  }
  // One more: that function is the same, though they are at different places in
  // it.
  unsigned kept = std::min(size, common + 1);
  std::copy_n(addresses.begin() + (size - kept), kept, addresses.begin());
  size = kept;
  startsVaguely = true;
}

std::string plainFunctionName(StringRef demangled) {
  // A return type, whose brackets are not the parameter list.
  if (demangled.consume_front("decltype"))
    for (int depth = 0; !demangled.empty();) {
      char c = demangled.front();
      demangled = demangled.drop_front();
      depth += (c == '(') - (c == ')');
      if (c == ')' && depth == 0)
        break;
    }
  std::string text =
      absl::StrReplaceAll(demangled.str(), {{"(anonymous namespace)::", ""}});
  std::string name;
  int depth = 0;
  for (char c : text) {
    if (depth == 0 && (c == '(' || StringRef(name).ends_with("::operator")))
      break;
    depth += c == '<';
    if (depth == 0 && c == ' ')
      name.clear();
    else if (depth == 0)
      name += c;
    depth -= c == '>' && depth > 0;
  }
  return name;
}

static std::vector<Frame> symbolizeAddress(uintptr_t address) {
  Dl_info info = {};
  link_map *object = nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (!dladdr1(reinterpret_cast<void *>(address), &info,
               reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP))
    return {{"??"}};
  // Only the program itself has no name. MLIR is linked into it.
  if (object->l_name[0])
    return {
        {sys::path::filename(object->l_name).str() + "!" +
         plainFunctionName(demangle(info.dli_sname ? info.dli_sname : "??"))}};

  static auto *symbolizer = new symbolize::LLVMSymbolizer();
  Expected<DIInliningInfo> inlined = symbolizer->symbolizeInlinedCode(
      StringRef("/proc/self/exe"), {address - object->l_addr});
  if (!inlined)
    return {{"??: " + toString(inlined.takeError())}};
  std::vector<Frame> frames;
  for (unsigned i = 0; i < inlined->getNumberOfFrames(); ++i) {
    const DILineInfo &place = inlined->getFrame(i);
    bool hasLines = place.StartLine != 0 || place.Line != 0;
    frames.push_back({plainFunctionName(place.FunctionName),
                      hasLines ? place.FileName : "", place.Line});
  }
  return frames;
}

std::vector<const Frame *> Stack::frames() const {
  static std::unordered_map<uintptr_t, std::vector<Frame>> known;
  std::vector<const Frame *> result;
  if (foreign)
    append_range(result, make_pointer_range(*foreign));
  for (uintptr_t address : ArrayRef(addresses).take_front(size)) {
    auto [entry, isNew] = known.try_emplace(address);
    if (isNew)
      entry->second = symbolizeAddress(address);
    ArrayRef<Frame> inlined = entry->second;
    for (const Frame &frame :
         startsVaguely &&result.empty() ? inlined.take_back() : inlined) {
      if (!StringRef(frame.function).starts_with("accfuzz::"))
        result.push_back(&frame);
      // Before any other frame, ours are the ones that captured the stack.
      else if (startsAtSignal || !result.empty())
        return result;
    }
  }
  return result;
}

void preloadSymbols() {
  static bool isLoaded = false;
  if (std::exchange(isLoaded, true))
    return;
  symbolizeAddress(reinterpret_cast<uintptr_t>(&preloadSymbols));
  // Line tables are read a source file at a time, so touch each of the overlay.
  for (const uintptr_t *edge = __start___sancov_pcs; edge < __stop___sancov_pcs;
       edge += 1024)
    symbolizeAddress(*edge);
}

std::string Stack::describe() const {
  std::string text;
  std::vector<const Frame *> all = frames();
  for (auto [index, frame] : enumerate(ArrayRef(all).take_front(24))) {
    text += formatv("#{0} {1}", index, frame->function);
    if (frame->line > 0)
      text +=
          formatv(" {0}:{1}", sys::path::filename(frame->file), frame->line);
    text += '\n';
  }
  return text;
}

static bool isLibrary(StringRef name) {
  return name.contains('!') || name.starts_with("llvm::") ||
         name.starts_with("std::") || name.starts_with("_") ||
         name.starts_with("??");
}

/// Libraries and MLIR's core classes, which fail only as their callers make
/// them. The core parser's own functions do take untrusted input.
static bool isPlumbing(const Frame *frame) {
  StringRef name = frame->function;
  if (isLibrary(name) ||
      is_contained({"memcpy", "memmove", "memset", "memcmp", "bcmp", "strlen",
                    "malloc", "realloc", "free", "new", "delete"},
                   name))
    return true;
  if (name.starts_with("mlir::detail::Parser::"))
    return false;
  if (!name.consume_front("mlir::"))
    return frame->file.empty() && name.contains("::");
  StringRef scope = name.split("::").first;
  bool isDialect =
      scope != name &&
      !is_contained({"detail", "impl", "op_definition_impl", "hashing"},
                    scope) &&
      (isLower(scope[0]) || scope == scope.upper());
  return !isDialect;
}

/// Outside these, the code works on some enclosing op.
static bool startsOneOp(const Frame *frame) {
  return is_contained({"OperationParser::parseOperation",
                       "OperationPrinter::printCustomOrGenericOp",
                       "OperationVerifier::verifyOpAndDominance"},
                      frame->function);
}

/// A stack overflow ends anywhere in its cycle, or in a call out of it. So it
/// is named by the first function, by name, of those that come again.
static std::string culpritOfOverflow(ArrayRef<const Frame *> frames) {
  StringMap<unsigned> counts;
  std::set<std::pair<bool, StringRef>> cycle;
  for (const Frame *frame : frames.drop_front(frames.size() / 4))
    if (!isLibrary(frame->function) && ++counts[frame->function] > 1)
      cycle.emplace(isPlumbing(frame) ||
                        StringRef(frame->file).ends_with(".inc"),
                    frame->function);
  return cycle.empty() ? "" : cycle.begin()->second.str();
}

std::string Stack::culprit() const {
  std::vector<const Frame *> all = frames();
  ArrayRef<const Frame *> frames = all;
  if ((foreign ? foreign->size() : size) >= overflowDepth &&
      none_of(frames, startsOneOp))
    if (std::string name = culpritOfOverflow(frames); !name.empty())
      return name;
  SmallVector<StringRef> written, generated;
  for (const Frame *frame : frames.take_until(startsOneOp))
    if (!isPlumbing(frame))
      (StringRef(frame->file).ends_with(".inc") ? generated : written)
          .push_back(frame->function);

  if (!written.empty())
    return written.front().str();
  // Every op has its own copy of generated code.
  if (!generated.empty())
    return "generated " + generated.back().rsplit("::").second.str();
  // With no dialect code in it, it is MLIR's core at fault, unless accfuzz
  // handed some plumbing a bad value.
  if (none_of(frames, [](const Frame *frame) {
        return any_of(ArrayRef<StringRef>{"Parser", "Verifier", "Printer",
                                          "Bytecode", "Pass"},
                      [&](StringRef part) {
                        return StringRef(frame->function).contains(part);
                      });
      }))
    return {};
  for (const Frame *frame : frames)
    if (!isLibrary(frame->function))
      return frame->function;
  return {};
}

} // namespace accfuzz
