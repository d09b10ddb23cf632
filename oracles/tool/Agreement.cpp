/// Other builds read a module as this one does. Versions differ on purpose, so
/// a disagreement is counted and shown, and is no fault.

#include "oracles/Blame.h"
#include "oracles/Oracle.h"
#include "oracles/tool/Tool.h"
#include "llvm/Support/Regex.h"

namespace accfuzz {

static std::string findDisagreement(const Subject &subject,
                                    const Reply &reply) {
  if (reply.crash)
    return "crashes";
  // The name of what a version lacks or demands is the news.
  static const llvm::Regex named("(requires|unknown|unregistered) "
                                 "(attribute|operation|type) ['`][^'`]*['`]");
  if (llvm::SmallVector<llvm::StringRef> groups; reply.output.empty())
    return "rejects it: " + (named.match(reply.error.message, &groups)
                                 ? groups[0].str()
                                 : generalize(reply.error.message));
  OwnedOp module = subject.session->parseHere(reply.output);
  if (!module)
    return {};
  for (const Difference &difference :
       compare(*subject.session, subject.module.get(), module.get()))
    if (!difference.isCosmetic())
      return std::array{"drops ", "adds ", "changes "}[difference.kind] +
             difference.member;
  return {};
}

Verdict checkAgreement(const Subject &subject, unsigned) {
  Session &session = *subject.session;
  if (session.dialect.otherTools.empty())
    return Verdict::inapplicable("agreement: it takes several tools");
  Verdict verdict;
  for (Tool *other : session.dialect.otherTools)
    if (const Reply *reply =
            other->ask(Job::print(Form::Generic),
                       session.print(subject.module.get(), Form::Generic)))
      if (std::string how = findDisagreement(subject, *reply); !how.empty())
        verdict.disagreements.push_back(session.dialect.tool->label +
                                        " accepts, and " + other->label + " " +
                                        how);
  return verdict;
}

} // namespace accfuzz
