#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bench/trace/believed_position.hpp"
#include "bench/trace/held_sightings.hpp"
#include "bench/trace/roster.hpp"
#include "bench/trace/trace_rows.hpp"

namespace sensebench {

/// A cell of one of the list columns.
struct TraceListing {
  TraceList list = kSees;
  AgentId observer = 0;
  std::size_t line = 0;
  std::string text;
};

/// One frame as the file has it. What takes a level is left to do: doors, anchors, and unknown eyes and lights.
struct TraceFrame {
  Frame frame;
  std::array<std::vector<Percept>, kOpen> reports;  ///< By TraceList. A grade of none stands for either.
  std::vector<BelievedPosition> beliefs;
  std::vector<TraceListing> open_doors;
  std::vector<AgentId> sound_rows;  ///< The emitters that are no agents.
};

/// The file of the scenario's trace, with required_trace_columns().
TableReader open_trace_table(const Scenario& scenario);

/// Gathers a trace's rows into frames, one at a time. It keeps a reference to the scenario, which must have a trace.
/// The ids from 0 are those of the scenario's Props, so that the lists can name its sounds.
class TraceReader {
 public:
  /// The table must have been opened with required_trace_columns().
  TraceReader(TableReader table, const Scenario& scenario);
  TraceReader(const TraceReader&) = delete;
  TraceReader& operator=(const TraceReader&) = delete;
  ~TraceReader() = default;

  /// A log of gains and losses has kSees too.
  bool has(TraceList list) const { return rows_.has(list) || (list == kSees && rows_.has(kGains)); }
  bool has_beliefs() const { return rows_.has_beliefs(); }
  void rewind();
  /// Null at the end. The frame is the caller's until the next call.
  TraceFrame* next();
  /// Of an agent that the latest frame names.
  const std::string& name_of(AgentId id) const { return pass_.roster[id].name; }
  /// What was odd and could be read all the same: the first of each sort.
  std::vector<std::string> warnings() const;

 private:
  enum class Warning : std::uint8_t { kStranger, kIdleCell, kUnmatchedLoss, kCut };
  struct Pass {
    Roster roster;
    HeldSightings sightings;
    std::optional<TraceRow> ahead;  ///< The row that the table is on.
    std::uint32_t ticks = 0;
    std::size_t rows_before = 0;  ///< Of agents, in the last frame.
    bool any_short_row = false;
    bool ends_abruptly = false;
  };

  void start_pass();
  void read_ahead(double earliest_s);
  void leave_out_cut_row(const std::string& place);
  void add_row(const TraceRow& row);
  AgentId enrol(std::string_view name, std::size_t line);
  /// False if the file ends in the middle of a name.
  bool add_reports(const TraceListing& listing);
  void hold_sightings();
  std::pair<std::string_view, std::optional<Grade>> without_grade(std::string_view word) const;

  TableReader table_;
  TraceRows rows_;
  const Scenario& scenario_;
  Pass pass_;
  TraceFrame current_;
  std::vector<TraceListing> listings_;  ///< They wait for the frame's end, as they may name agents further down.
  std::vector<Percept> gains_;          ///< Of the present frame, and so are the losses.
  std::vector<Percept> losses_;
  std::size_t listed_bytes_ = 0;
  std::map<Warning, std::string> warnings_;
};

}  // namespace sensebench
