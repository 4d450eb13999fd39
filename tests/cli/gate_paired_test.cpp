#include <string>

#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

// No verdict here rests on the machine's speed: a plug-in that is to be slow sleeps, for far longer than all else
// takes.

namespace sensebench {
namespace {

using PairedGate = test::CommandTest;

TEST_F(PairedGate, FailsAStallOnOneTick) {
  build_plugin("old.so");
  build_plugin("new.so", "-DSTALL_MS=1000");
  expect(1, "sensebench gate yard.toml --paired ./old.so ./new.so --ticks 60 --sense sight", "at least");
}

TEST_F(PairedGate, FailsASensorThatIsTooSlowForOneRound) {
  build_plugin("old.so");
  build_plugin("new.so", "-DSIGHT_SLEEP_MS=600");
  expect(1, "sensebench gate yard.toml --paired ./old.so ./new.so --ticks 1000 --sense sight --time-limit 1");
  EXPECT_EQ(check({{"figure", "tick_ms_mean"}})["samples"], "1");
}

TEST_F(PairedGate, TimesEverySenseThatBothHave) {
  build_plugin("old.so", "-DSIGHT_SLEEP_MS=1");
  build_plugin("new.so", "-DHEARING_SLEEP_MS=20");
  expect(1, "sensebench gate yard.toml --paired ./old.so ./new.so --ticks 60 --time-limit 2");
  EXPECT_EQ(check({{"sense", "hearing"}, {"figure", "tick_ms_mean"}})["verdict"], "worse");
  EXPECT_NE(check({{"sense", "sight"}, {"figure", "tick_ms_mean"}})["verdict"], "worse");
}

/// The other build is a script that keeps the scenario that it is sent.
TEST_F(PairedGate, TimesThePlayThatTheScenarioDescribes) {
  folder_.write("other", R"(#!/usr/bin/env python3
import socket, struct
parent = socket.socket(fileno=3)
size = struct.unpack("=QQ", parent.recv(16, socket.MSG_WAITALL))[0]
open("sent.toml", "wb").write(parent.recv(size, socket.MSG_WAITALL))
)");
  expect(2, "chmod +x other; sensebench gate deathmatch --against ./other --sight batched --agents 4 --ticks 2");
  EXPECT_THAT(text("sent.toml"), testing::ContainsRegex("play.*deathmatch"));
}

TEST_F(PairedGate, PairsTwoStrategiesInWorkerProcesses) {
  const std::string gate = "sensebench gate yard.toml --paired ";
  expect(0, gate + "radius occlusion-ray --threshold 1e12% --time-limit 1e5", "Passed");
  EXPECT_EQ(check({{"sense", "hearing"}, {"strategy", "occlusion-ray"}, {"figure", "tick_ms_mean"}})["samples"], "10");
  expect(0, "sensebench report results/latest; grep '<h1>' results/latest/report.html", "Nothing got worse.");
  expect(0, gate + "batched batched --time-limit 1e-9", "inconclusive");
  expect(3, gate + "batched batched --time-limit 1e-9 --strict", "too few rounds");
  expect(2, gate + "batched", "write --paired OLD NEW");
  expect(2, gate + "batched radius", "two strategies of one sense");
  expect(2, gate + "batched bached", "did you mean 'batched'");
  expect(2, "sensebench gate yard.toml --against /bin/true", "a build of sensebench");
}

/// The other build is a script that knows only the published protocol. It passes the questions on to a real worker,
/// and changes the answers.
TEST_F(PairedGate, SpeaksVersionOneOfTheProtocolToAnotherBuild) {
  folder_.write("other", R"(#!/usr/bin/env python3
import os, re, socket, struct, subprocess, sys
def send(line, data): line.sendall(struct.pack("=QQ", len(data), 2**64 - 1 - len(data)) + data)
def receive(line):
    header = line.recv(16, socket.MSG_WAITALL) or sys.exit()
    return line.recv(struct.unpack("=QQ", header)[0], socket.MSG_WAITALL)
assert sys.argv[1:] == "gate --worker 1 --sight batched --schedule every-tick".split()
parent = socket.socket(fileno=os.dup(3))
worker, far = socket.socketpair()
os.dup2(far.fileno(), 3)
subprocess.Popen(["sensebench"] + sys.argv[1:], pass_fds=[3])
send(worker, receive(parent))
ready = receive(worker)
assert re.fullmatch(rb"ok h[0-9a-f]{16}", ready), ready
send(parent, os.environb.get(b"READY", ready))
while True: send(parent, b"ok %r" % (int(receive(parent)) * 1e-9))
)");
  const std::string gate = "sensebench gate yard.toml --against ./other --sight batched --time-limit 1e5";
  expect(1, "chmod +x other; " + gate, "in fresh processes");
  expect(0, "READY='ok h0' " + gate, "different frames");
  expect(2, "READY='error it is too old' " + gate, "batched in ./other: it is too old");
}

}  // namespace
}  // namespace sensebench
