#include "oracles/tool/Remote.h"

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

Remote::Remote(Session &session)
    : session(session), tool(*session.dialect.tool) {
  // Cases spell functions in custom form.
  session.context().loadDialect<func::FuncDialect>();
  OpaqueType::attachInterface<OpaqueInMemRef, OpaqueInVector>(
      session.context());
}

const Reply *Remote::accept(const Reply *reply) {
  session.diagnostic = reply ? reply->error : Diagnostic();
  if (reply && reply->crash)
    abandonWith(*reply->crash);
  return reply && !reply->output.empty() ? reply : nullptr;
}

OwnedOp Remote::adopt(const std::string &text, Origin origin) {
  OwnedOp module = session.parseHere(text);
  if (module)
    origins[module.get()] = std::move(origin);
  else
    session.diagnostic = {.message = unreadableOutput.str() +
                                     session.diagnostic.message};
  return module;
}

static bool isInVerifier(const Crash &crash) {
  return llvm::any_of(crash.stack.frames(), [](const Frame *frame) {
    return frame->function == "mlir::verify";
  });
}

OwnedOp Remote::parse(const std::string &input) {
  // All that follows from a missing reply is missing too.
  if (input.empty() && isWaitingForTool())
    return nullptr;
  const Reply *reply = tool.ask(Job::print(Form::Generic), input);
  if (reply && reply->crash && isInVerifier(*reply->crash))
    if (OwnedOp module = adopt(input, {input, reply}))
      return module;
  return accept(reply) ? adopt(reply->output, {input, reply}) : nullptr;
}

OwnedOp Remote::read(const std::string &genericText) {
  const Reply *reply = tool.ask(Job::print(Form::Generic), genericText);
  if (!reply)
    return nullptr;
  return adopt(reply->output.empty() ? genericText : reply->output,
               {genericText, reply});
}

bool Remote::verify(Operation *module) {
  Origin &origin = origins[module];
  if (!origin.reply)
    origin.reply = tool.ask(Job::print(Form::Generic), origin.input);
  return accept(origin.reply);
}

std::string Remote::print(Operation *module, Form form) {
  const Origin &origin = origins[module];
  if (!origin.reply)
    return {};
  if (form == Form::Generic)
    return origin.reply->output;
  const Reply *reply = accept(tool.ask(Job::print(form), origin.reply->output));
  return reply ? reply->output : "";
}

std::optional<OwnedOp> Remote::throughBytecode(Operation *module,
                                               unsigned version) {
  const Reply *reply =
      tool.ask(Job::throughBytecode(version), print(module, Form::Generic));
  if (accept(reply))
    return adopt(reply->output, {reply->output, reply});
  if (reply && reply->failedToWrite)
    return std::nullopt;
  return OwnedOp();
}

bool Remote::runPass(StringRef pass, Operation *original, Operation *module) {
  const Reply *reply =
      accept(tool.ask(Job::runPass(pass), print(original, Form::Generic)));
  if (!reply)
    return false;
  // Output that does not even parse leaves the module empty, and `verify` gets
  // the tool's own word for it.
  OwnedOp result = session.parseHere(reply->output);
  mlir::Region none;
  module->getRegion(0).takeBody(result ? result->getRegion(0) : none);
  if (result)
    module->setAttrs(result->getAttrDictionary());
  origins[module] = {reply->output};
  session.diagnostic = reply->error;
  return true;
}

} // namespace accfuzz
