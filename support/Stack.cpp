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

static Frame::Origin originOf(StringRef name, StringRef file) {
  if (name.starts_with("accfuzz::"))
    return Frame::Accfuzz;
  if (name.starts_with("llvm::") || name.starts_with("std::") ||
      name.starts_with("_") ||
      is_contained({"??", "memcpy", "memmove", "memset", "memcmp", "bcmp",
                    "strlen", "malloc", "realloc", "free", "new", "delete"},
                   name))
    return Frame::Library;
  Frame::Origin own =
      file.ends_with(".inc") ? Frame::Generated : Frame::HandWritten;
  // The core parser's own functions do take untrusted input.
  if (name.starts_with("mlir::detail::Parser::"))
    return own;
  if (!name.consume_front("mlir::"))
    return file.empty() && name.contains("::") ? Frame::Core : own;
  StringRef scope = name.split("::").first;
  bool isDialect =
      scope != name &&
      !is_contained({"detail", "impl", "op_definition_impl", "hashing"},
                    scope) &&
      (isLower(scope[0]) || scope == scope.upper());
  return isDialect ? own : Frame::Core;
}

Frame Frame::at(StringRef function, StringRef file, unsigned line) {
  return {function.str(),
          file.str(),
          line,
          originOf(function, file),
          any_of(ArrayRef<StringRef>{"Parser", "Verifier", "Printer",
                                     "Bytecode", "Pass"},
                 [&](StringRef part) { return function.contains(part); }),
          is_contained({"OperationParser::parseOperation",
                        "OperationPrinter::printCustomOrGenericOp",
                        "OperationVerifier::verifyOpAndDominance"},
                       function)};
}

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
    frames.push_back(Frame::at(plainFunctionName(place.FunctionName),
                               hasLines ? place.FileName : "", place.Line));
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
      if (frame.origin != Frame::Accfuzz)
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

/// A stack overflow ends anywhere in its cycle, or in a call out of it. So it
/// is named by the first function, by name, of those that come again.
static std::string culpritOfOverflow(ArrayRef<const Frame *> frames) {
  StringMap<unsigned> counts;
  std::set<std::pair<bool, StringRef>> cycle;
  for (const Frame *frame : frames.drop_front(frames.size() / 4))
    if (frame->origin != Frame::Library && ++counts[frame->function] > 1)
      cycle.emplace(frame->origin != Frame::HandWritten, frame->function);
  return cycle.empty() ? "" : cycle.begin()->second.str();
}

std::string Stack::culprit() const {
  std::vector<const Frame *> all = frames();
  ArrayRef<const Frame *> inOneOp =
      ArrayRef(all).take_until(std::mem_fn(&Frame::startsOneOp));
  if ((foreign ? foreign->size() : size) >= overflowDepth &&
      inOneOp.size() == all.size())
    if (std::string name = culpritOfOverflow(all); !name.empty())
      return name;
  for (const Frame *frame : inOneOp)
    if (frame->origin == Frame::HandWritten)
      return frame->function;
  // Every op has its own copy of generated code.
  for (const Frame *frame : reverse(inOneOp))
    if (frame->origin == Frame::Generated)
      return "generated " +
             StringRef(frame->function).rsplit("::").second.str();
  // With no dialect code in it, it is MLIR's core at fault, unless accfuzz
  // handed that a bad value.
  if (any_of(all, std::mem_fn(&Frame::takesInput)))
    for (const Frame *frame : all)
      if (frame->origin != Frame::Library)
        return frame->function;
  return {};
}

} // namespace accfuzz
