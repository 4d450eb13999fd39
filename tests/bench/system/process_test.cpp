#include "bench/system/process.hpp"

#include <string>

#include <gtest/gtest.h>

#include "tests/support/files.hpp"

namespace sensebench {
namespace {

TEST(ChildProcess, CarriesWholeMessagesBothWays) {
  ChildProcess echo("/bin/sh", {"-c", "exec cat <&3 >&3"});
  for (const std::string& sent : {std::string("a\0\nb", 4), std::string(), std::string(100'000, 'x')}) {
    std::string received = "stale";
    ASSERT_EQ(echo.channel().send(sent), Delivery::kDone);
    ASSERT_EQ(echo.channel().receive(received), Delivery::kDone);
    EXPECT_EQ(received, sent);
  }
  EXPECT_TRUE(echo.finish(kNoTimeLimit).clean);
}

TEST(ChildProcess, TellsHowItEnded) {
  std::string message;
  ChildProcess quitter("/bin/sh", {"-c", "exit 3"});
  EXPECT_EQ(quitter.channel().receive(message), Delivery::kClosed);
  EXPECT_EQ(quitter.channel().send("anyone there?"), Delivery::kClosed);
  EXPECT_EQ(quitter.finish(kNoTimeLimit).how, "exited with code 3");
  EXPECT_EQ(ChildProcess("/bin/sh", {"-c", "kill -9 $$"}).finish(kNoTimeLimit).how, "was killed by signal 9 (Killed)");
  EXPECT_EQ(test::error_of([] { ChildProcess("/no/such/program", {}); }),
            "cannot start /no/such/program: No such file or directory");
}

TEST(ChildProcess, GivesUpOnSilence) {
  ChildProcess sleeper("/bin/sh", {"-c", "exec sleep 600"});
  std::string message;
  EXPECT_EQ(sleeper.channel().receive(message, 0.02), Delivery::kTimedOut);
  EXPECT_EQ(sleeper.channel().send(std::string(16 << 20, 'x'), 0.02), Delivery::kTimedOut);
  EXPECT_EQ(sleeper.finish(0).how, "did not end, and was killed");
}

TEST(ChildProcess, TakesStrayBytesForNoMessage) {
  const ChildProcess babbler("/bin/sh", {"-c", "echo 'a line of some log, long enough' >&3; exec sleep 600"});
  std::string message;
  EXPECT_EQ(babbler.channel().receive(message), Delivery::kClosed);
}

}  // namespace
}  // namespace sensebench
