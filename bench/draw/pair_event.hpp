#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bench/results/tables.hpp"

namespace sensebench {

/// One line of an explanation, in plain text.
struct Step {
  std::string topic;
  std::string text;
};

/// A mismatch, or the start of an episode: one pair on one tick, and what the run found of it.
struct PairEvent {
  RowKey key;
  std::uint32_t tick = 0;
  double time_s = 0;  ///< Of a mismatch, known only to the run that found it.
  std::string observer;
  std::string target;
  std::optional<Vec3> observer_at;  ///< None for an agent that a sensor reported and the frame did not have.
  std::optional<Vec3> target_at;
  Grade expected = Grade::kNone;
  std::optional<bool> seen_before;
  bool is_episode = false;
  bool is_harmless = false;          ///< A glimpse by a sensor that does not claim to be exact.
  std::optional<double> reaction_s;  ///< From the start of an episode, if the observer ever reacted.
  std::string label;                 ///< "phantom, through_wall" or "late".
  std::vector<Step> findings;
};

PairEvent event_of(const MismatchRow& row);
PairEvent event_of(const EpisodeRow& row);

/// The row with this id in a result folder: 7 is in mismatches.csv, and e7 in episodes.csv.
PairEvent read_pair_event(const std::filesystem::path& folder, const std::string& id);

}  // namespace sensebench
