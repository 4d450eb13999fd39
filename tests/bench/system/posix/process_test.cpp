#include "bench/system/process.hpp"

#include <string>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

TEST(ChildProcess, NamesTheSignalThatEndedIt) {
  EXPECT_EQ(ChildProcess("/bin/sh", {"-c", "kill -9 $$"}).finish(kNoTimeLimit).how, "was killed by signal 9 (Killed)");
}

TEST(ChildProcess, TakesStrayBytesForNoMessage) {
  const ChildProcess babbler("/bin/sh", {"-c", "echo 'a line of some log, long enough' >&3; exec sleep 600"});
  std::string message;
  EXPECT_EQ(babbler.channel().receive(message), Delivery::kClosed);
}

}  // namespace
}  // namespace sensebench
