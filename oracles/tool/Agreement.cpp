/// Other builds read a module as this one does. Versions differ on purpose, so
/// a disagreement is counted and shown, and is no fault.

#include "oracles/Blame.h"
#include "oracles/Oracle.h"
#include "oracles/tool/Tool.h"

namespace accfuzz {

static std::string findDisagreement(const Subject &subject,
                                    const Reply &reply) {
  if (reply.crash)
    return "crashes";
  if (reply.output.empty())
    return "rejects it: " + generalize(reply.error.message);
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
