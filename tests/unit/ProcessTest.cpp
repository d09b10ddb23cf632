/// Child processes, and the fibers in which cases wait for a tool.

#include "compilers/tool/Fibers.h"
#include "support/Guard.h"
#include "support/portable/Tasks.h"
#include <gmock/gmock.h>
#include <map>

using namespace accfuzz;
using testing::ElementsAre;

TEST(Process, AMessageArrivesWholeWhateverItHolds) {
  using Message = std::map<std::string, std::optional<std::string>>;
  Message sent{{std::string("\0\xff\n", 3), std::string(1 << 20, 'x')},
               {"none", std::nullopt}};
  Process child(
      [](Channel &channel) { channel.send(*channel.receive<Message>(-1)); });
  child.channel.send(sent);
  EXPECT_EQ(child.channel.receive<Message>(-1), sent);
  EXPECT_EQ(child.channel.receive<Message>(-1), std::nullopt);
  EXPECT_EQ(child.wait().description, "");
}

TEST(Tasks, OnlyATaskThatKillsAFreshChildIsBlamed) {
  for (unsigned jobs : {1, 3}) {
    bool isPoisoned = false;
    auto run = [&](size_t task, bool &) {
      if (task == 4 || std::exchange(isPoisoned, task == 1))
        _exit(7);
      return std::to_string(task);
    };
    std::vector<std::string> texts;
    for (const TaskOutcome &outcome :
         runTasks({.count = 6,
                   .jobs = jobs,
                   .timeout = std::chrono::hours(1),
                   .run = run,
                   .retries = true}))
      texts.push_back(outcome.text);
    EXPECT_THAT(texts, ElementsAre("0", "1", "2", "3", "exit status 7", "5"));
  }
}

TEST(Fibers, EachWaitsInsideItsOwnGuard) {
  unsigned round = 0;
  std::vector<std::string> ends(3);
  runFibers(
      ends.size(),
      [&](size_t index) {
        std::optional<Crash> crash = guarded([&] {
          waitInFiber([&] { return round > index; });
          if (index != 1)
            abandonWith({Crash::Signal, std::to_string(index), Stack::of({})});
        });
        ends[index] = crash ? crash->message : "returned";
      },
      [&] { ++round; });
  EXPECT_THAT(ends, ElementsAre("0", "returned", "2"));
  EXPECT_EQ(round, 3U);
}
