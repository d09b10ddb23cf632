/// Other builds read a module as this one does. Versions differ on purpose, so
/// a disagreement is counted and shown, and is no fault.

#include "oracles/core/Blame.h"
#include "oracles/core/Checks.h"
#include "llvm/Support/Regex.h"

namespace accfuzz {

static std::string findDisagreement(const Subject &subject, Compiler &other) {
  Session &session = *subject.session;
  std::string text = session.print(subject.module.get(), Form::Generic);
  OwnedOp module;
  bool isAccepted = false;
  if (guarded([&] {
        module = other.parse(session, text);
        isAccepted = module && other.verify(session, module.get());
      }))
    return "crashes";
  const Diagnostic &error = session.diagnostic;
  if (error.kind == Diagnostic::Unsupported)
    return {};
  // Keep the name of what a version lacks or demands.
  static const llvm::Regex named("(requires|unknown|unregistered) "
                                 "(attribute|operation|type) ['`][^'`]*['`]");
  if (llvm::SmallVector<llvm::StringRef> groups; !isAccepted)
    return "rejects it: " + (named.match(error.message, &groups)
                                 ? groups[0].str()
                                 : generalize(error.message));
  for (const Difference &difference :
       compare(*subject.session, subject.module.get(), module.get()))
    if (!difference.isCosmetic())
      return std::array{"drops ", "adds ", "changes "}[difference.kind] +
             difference.member;
  return {};
}

Verdict checkAgreement(const Subject &subject, unsigned) {
  Session &session = *subject.session;
  Verdict verdict;
  for (Compiler *other : session.dialect.otherCompilers)
    if (std::string how = findDisagreement(subject, *other); !how.empty())
      verdict.disagreements.push_back(
          session.compiler.label + " accepts, and " + other->label + " " + how);
  return verdict;
}

} // namespace accfuzz
