#include "bench/system/process.hpp"

#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bench/system/folder_lock.hpp"
#include "tests/support/child.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

ChildProcess child_that(const std::string& act, std::vector<std::string> words = {}) {
  words.insert(words.begin(), {std::string(test::kChildCommand), act});
  return {own_program(), words};
}

std::string message_from(const ChildProcess& child) {
  std::string message = "(none)";
  child.channel().receive(message, 60);
  return message;
}

}  // namespace

int test::act_as_child(std::string_view act, const std::vector<std::string>& words) {
  const Channel parent = Channel::to_parent();
  if (act == "quits") return 4;
  if (act == "crashes") {
    expect_to_crash();
    __builtin_trap();
  }
  if (act == "echoes") {
    for (const std::string& word : words) parent.send(word);
    for (std::string message; parent.receive(message) == Delivery::kDone;) parent.send(message);
    return 0;
  }
  if (act == "locks") {
    const FolderLock lock(words.at(0), FolderLock::Use::kWrite);
    parent.send("locked");
    std::this_thread::sleep_for(std::chrono::minutes(10));
  }
  if (act == "has-a-child-lock") {
    const ChildProcess child = child_that("locks", words);
    parent.send(message_from(child));
    std::this_thread::sleep_for(std::chrono::minutes(10));
  }
  std::this_thread::sleep_for(std::chrono::minutes(10));
  return 0;
}

namespace {

TEST(ChildProcess, CarriesArgumentsAndWholeMessagesBothWays) {
  const std::vector<std::string> words{"", "Zoë's game", R"(C:\a b\)", R"(say \"hi" \\)", "日本🎮."};
  ChildProcess echo = child_that("echoes", words);
  for (const std::string& word : words) EXPECT_EQ(message_from(echo), word);
  for (const std::string& sent : {std::string("a\0\nb", 4), std::string(), std::string(3'000'000, 'x')}) {
    ASSERT_EQ(echo.channel().send(sent), Delivery::kDone);
    EXPECT_TRUE(message_from(echo) == sent);
  }
  EXPECT_TRUE(echo.finish(kNoTimeLimit).clean);
}

TEST(ChildProcess, TellsHowItEnded) {
  std::string message;
  ChildProcess quitter = child_that("quits");
  EXPECT_EQ(quitter.channel().receive(message), Delivery::kClosed);
  EXPECT_EQ(quitter.channel().send("anyone there?"), Delivery::kClosed);
  EXPECT_EQ(quitter.finish(kNoTimeLimit).how, "exited with code 4");
  EXPECT_THAT(child_that("crashes").finish(kNoTimeLimit).how, testing::StartsWith("was killed by"));
  EXPECT_THAT(test::error_of([] { ChildProcess("/no/such/program", {}); }),
              testing::StartsWith("cannot start /no/such/program: "));
}

TEST(ChildProcess, GivesUpOnSilence) {
  ChildProcess sleeper = child_that("sleeps");
  std::string message;
  EXPECT_EQ(sleeper.channel().receive(message, 0.02), Delivery::kTimedOut);
  EXPECT_EQ(sleeper.channel().send(std::string(16 << 20, 'x'), 0.02), Delivery::kTimedOut);
  EXPECT_EQ(sleeper.finish(0).how, "did not end, and was killed");
}

// The lock is free only once the grandchild is dead.
TEST(ChildProcess, LeavesNoSurvivorToHoldAFoldersLock) {
  const test::TempFolder folder;
  ChildProcess child = child_that("has-a-child-lock", {folder.path().string()});
  ASSERT_EQ(message_from(child), "locked");
  const ChildProcess next = child_that("locks", {folder.path().string()});
  const test::TempFolder other;
  EXPECT_EQ(message_from(child_that("locks", {other.path().string()})), "locked");
  std::string message;
  EXPECT_EQ(next.channel().receive(message, 0.3), Delivery::kTimedOut);
  child.finish(0);
  EXPECT_EQ(message_from(next), "locked");
}

}  // namespace
}  // namespace sensebench
