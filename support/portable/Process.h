/// The one way in which accfuzz starts a child process.

#ifndef ACCFUZZ_SUPPORT_PORTABLE_PROCESS_H
#define ACCFUZZ_SUPPORT_PORTABLE_PROCESS_H

#include "support/portable/Wire.h"
#include <array>
#include <functional>
#include <optional>
#include <vector>

namespace accfuzz {

/// Carries messages both ways between a process and its fork.
class Channel {
public:
  template <typename T>
  void send(const T &message) const {
    sendBytes(encoded(message));
  }

  /// Nothing if the other end has closed, or if no message comes in time. A
  /// negative time is no limit.
  template <typename T>
  std::optional<T> receive(int milliseconds) try {
    std::optional<std::string> bytes = receiveBytes(milliseconds);
    return bytes ? std::optional(decoded<T>(*bytes)) : std::nullopt;
  } catch (const std::length_error &) {
    // The sender's memory is corrupt.
    isClosed = true;
    return std::nullopt;
  }

  int socket = -1;
  /// Set once all that the other end sent has been received.
  bool isClosed = false;

private:
  void sendBytes(const std::string &bytes) const;
  std::optional<std::string> receiveBytes(int milliseconds);

  std::string unread;
};

/// Returns when one of the channels has something to receive, or the time is
/// up.
void awaitAny(const std::vector<const Channel *> &channels, int milliseconds);

struct ProcessEnd {
  /// 127 if it could not be started.
  int status = 0;
  int signal = 0;
  /// With that of the children that it waited for.
  double cpuSeconds = 0;
  /// In words; empty for a clean exit.
  std::string description = {};
};

/// A child that never outlives this object or this process, and dumps no core.
/// One that could not be started looks like one that ended at once.
class Process {
public:
  /// Runs `main` in a fork, which ignores Ctrl-C: the parent decides what that
  /// means.
  explicit Process(const std::function<void(Channel &)> &main,
                   bool keepsOutput = false);
  /// Runs the program `command[0]` with these as its standard streams. Its
  /// environment is ours, over the `defaults`.
  Process(const std::vector<std::string> &command,
          const std::vector<std::string> &defaults, std::array<int, 3> streams);
  Process(const Process &) = delete;
  ~Process();

  int id() const { return pid; }
  /// If the child leads a process group, the whole group gets it.
  void signal(int number) const;
  bool endsWithin(int milliseconds) const;
  const ProcessEnd &wait();
  /// Says how it ended, if it had already.
  const ProcessEnd &kill();

  Channel channel;

private:
  void noteStart();

  int pid = -1;
  ProcessEnd end;
};

/// For a fork whose crash is a result, and must not reach the parent's
/// handlers.
void dieOnCrash();

} // namespace accfuzz

#endif // ACCFUZZ_SUPPORT_PORTABLE_PROCESS_H
