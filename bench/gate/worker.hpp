#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "bench/scenario/suite.hpp"
#include "bench/settings/setting.hpp"
#include "bench/system/process.hpp"

// A process that times the baseline or the candidate of paired timing. It may be another release of sensebench, so
// nothing below, nor the framing of a Channel, may change without a new version.
//
//   It is started as     sensebench gate --worker 1 --sight|--hearing STRATEGY --schedule SCHEDULE
//
//   It is sent           and answers
//   a scenario in TOML   "ok HASH", of the first frames
//   a number of ticks    "ok MILLISECONDS", once it has played them; any number of times
//
// Any answer may be "error MESSAGE" instead, which is the last. It ends when the channel closes.

namespace sensebench {

inline constexpr std::string_view kWorkerProtocol = "1";

/// Answers the parent until it is done. It plays the scenario's first crowd size, on its first number of threads.
void serve_as_worker(std::string_view protocol, const Selection& selection, std::span<const Override> flags);

/// The parent's end. Every Error names the program.
class GateWorker {
 public:
  /// `flags` name the strategy and the schedule.
  GateWorker(const std::filesystem::path& program, std::vector<std::string> flags, const Setting& settings);

  /// The same for two builds that play the same frames.
  const std::string& frames_hash() const { return frames_hash_; }
  /// The milliseconds of the next tick.
  double play_tick();

 private:
  std::string ask(const std::string& question);

  std::string name_;
  ChildProcess process_;
  std::string frames_hash_;
};

}  // namespace sensebench
