#include "support/TemporaryFolder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

using namespace llvm;

namespace accfuzz {

static void keepFolder(Child::Send send) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGUSR1);
  SmallString<128> path;
  if (std::error_code error = sys::fs::createUniqueDirectory("accfuzz", path))
    return send(json::Array{error.message()});
  send(toHex(path));
  while (sigwaitinfo(&all, nullptr) != SIGUSR1)
    ;
  std::ignore = sys::fs::remove_directories(path);
}

Expected<TemporaryFolder> TemporaryFolder::create() {
  TemporaryFolder folder;
  if (Error error = Child::start(keepFolder).moveInto(folder.keeper))
    return error;
  std::vector<json::Value> replies = folder.keeper->receive(-1);
  if (replies.empty() || replies[0].getAsArray())
    return createStringError(
        "cannot make a temporary folder: " +
        (replies.empty()
             ? folder.keeper->wait()
             : replies[0].getAsArray()->front().getAsString()->str()));
  folder.path = fromHex(*replies[0].getAsString());
  return folder;
}

TemporaryFolder::~TemporaryFolder() {
  if (!keeper)
    return;
  keeper->signal(SIGUSR1);
  keeper->wait();
}

} // namespace accfuzz
