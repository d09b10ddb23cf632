/// A tool's answers, as IR.

#include "compilers/tool/Tool.h"
#include "generators/case/Writer.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/Operation.h"

#include "mlir/Dialect/Func/IR/FuncOpsDialect.h.inc"

using namespace mlir;

namespace accfuzz {

namespace {

/// The tool has checked what its types hold.
struct OpaqueInMemRef
    : MemRefElementTypeInterface::ExternalModel<OpaqueInMemRef, OpaqueType> {};
struct OpaqueInVector
    : VectorElementTypeInterface::ExternalModel<OpaqueInVector, OpaqueType> {};

} // namespace

void Tool::loadDialects(Session &session) {
  // Cases spell functions in custom form.
  session.context().loadDialect<func::FuncDialect>();
  OpaqueType::attachInterface<OpaqueInMemRef, OpaqueInVector>(
      session.context());
}

static bool succeeded(Session &session, const Reply &reply) {
  session.diagnostic = reply.error;
  if (reply.crash)
    abandonWith(*reply.crash);
  return !reply.output.empty();
}

OwnedOp Tool::adopt(Session &session, const std::string &text, Origin origin) {
  OwnedOp module = session.parseHere(text);
  if (module)
    origins[module.get()] = std::move(origin);
  else
    session.diagnostic = {"accfuzz cannot read the tool's generic form: " +
                              session.diagnostic.message,
                          Diagnostic::Unsupported};
  return module;
}

OwnedOp Tool::parse(Session &session, const std::string &input) {
  const Reply &reply = ask(Job::print(Form::Generic), input);
  // Input that crashes the tool's verifier parses, and crashes in `verify`.
  if (reply.crash &&
      llvm::any_of(reply.crash->stack.frames(), [](const Frame *frame) {
        return frame->function == "mlir::verify";
      }))
    if (OwnedOp module = adopt(session, input, {input, &reply}))
      return module;
  return succeeded(session, reply)
             ? adopt(session, reply.output, {input, &reply})
             : nullptr;
}

bool Tool::canParse(Session &, const std::string &input) {
  ProgramRun result =
      runProgram({path, "--mlir-very-unsafe-disable-verifier-on-parsing",
                  "--verify-each=false", "--allow-unregistered-dialect",
                  "--mlir-print-op-generic"},
                 input, limits);
  return !result.status && !result.signal;
}

Subject Tool::build(Session &session, Case source) {
  std::string text = writeGeneric(source);
  // What the tool does not accept fails in `verify`.
  const Reply &reply = ask(Job::print(Form::Generic), text);
  OwnedOp module = adopt(session, reply.output.empty() ? text : reply.output,
                         {text, &reply});
  return module ? session.lift(std::move(module))
                : Subject{.session = &session};
}

bool Tool::verify(Session &session, Operation *op) {
  Origin origin = origins.lookup(op);
  const Reply &reply = origin.reply
                           ? *origin.reply
                           : ask(Job::print(Form::Generic), origin.input);
  origins[op].reply = &reply;
  return succeeded(session, reply);
}

std::string Tool::print(Session &session, Operation *op, Form form) {
  const Reply *generic = origins[op].reply;
  if (!generic || form == Form::Generic)
    return generic ? generic->output : "";
  const Reply &reply = ask(Job::print(form), generic->output);
  return succeeded(session, reply) ? reply.output : "";
}

std::optional<OwnedOp> Tool::throughBytecode(Session &session, Operation *op,
                                             unsigned version) {
  const Reply &reply =
      ask({.flags = {"--emit-bytecode",
                     "--emit-bytecode-version=" + std::to_string(version)},
           .rereads = true},
          print(session, op, Form::Generic));
  if (succeeded(session, reply))
    return adopt(session, reply.output, {reply.output, &reply});
  if (reply.failedToWrite)
    return std::nullopt;
  return OwnedOp();
}

static Job jobFor(StringRef pass) {
  return {.flags = {passFlag(pass), "--verify-each=false",
                    "--mlir-print-op-generic"},
          .nests = false};
}

bool Tool::runPass(Session &session, StringRef pass, Operation *original,
                   Operation *copy) {
  const Reply &reply =
      ask(jobFor(pass), print(session, original, Form::Generic));
  if (!succeeded(session, reply))
    return false;
  // A pass that changes nothing leaves the clone as it is.
  if (origins[copy] = origins.lookup(original);
      StringRef(reply.output).trim() !=
      StringRef(origins[copy].reply->output).trim()) {
    // Output that does not even parse leaves the module empty, and `verify`
    // gets the tool's own word for it.
    OwnedOp result = session.parseHere(reply.output);
    mlir::Region none;
    copy->getRegion(0).takeBody(result ? result->getRegion(0) : none);
    if (result)
      copy->setAttrs(result->getAttrDictionary());
    origins[copy] = {reply.output};
  }
  session.diagnostic = reply.error;
  return true;
}

std::string Tool::findPassError(Session &, StringRef pass) {
  if (llvm::none_of(allPasses(), [&](const PassDescription &listed) {
        return listed.name == passName(pass);
      }))
    return path + " has no pass named '" + passName(pass).str() + "'";
  if (!pass.contains('{'))
    return {};
  if (!withoutNesting(pass).ends_with("}"))
    return "'" + pass.str() + "' lacks its closing brace";
  const std::string &error = ask(jobFor(pass), "module {}").error.message;
  return StringRef(error).contains("option") ? "'" + pass.str() + "': " + error
                                             : "";
}

} // namespace accfuzz
