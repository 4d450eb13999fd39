#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/frames/frame_source.hpp"
#include "bench/frames/props.hpp"
#include "bench/frames/surroundings.hpp"
#include "bench/level/door_names.hpp"
#include "bench/trace/trace_reader.hpp"
#include "bench/trace/trace_survey.hpp"
#include "core/model/world.hpp"
#include "core/navmesh/anchors.hpp"

namespace sensebench {

/// The frames of the scenario's trace, read from the file on each pass. It keeps references to the world and
/// the scenario.
class Trace final : public FrameSource {
 public:
  Trace(const World& world, const Scenario& scenario, TraceSurvey survey);

  std::uint32_t ticks() const override { return survey_.ticks; }
  Pace pace() const override { return survey_.pace; }
  Headcount headcount() override { return {survey_.observers, survey_.targets}; }
  std::string name_of(AgentId id) const override { return reader_.name_of(id); }
  std::optional<std::uint64_t> trace_hash() const override { return survey_.hash; }

  const TraceSurvey& survey() const { return survey_; }
  bool has(TraceList list) const { return reader_.has(list); }
  /// What the engine reported in the latest frame.
  const std::vector<Percept>& reports(TraceList list) const { return latest_->reports[list]; }
  bool has_beliefs() const { return reader_.has_beliefs(); }
  /// Of the latest frame.
  const std::vector<BelievedPosition>& beliefs() const { return latest_->beliefs; }

 private:
  void rewind() override { reader_.rewind(); }
  const Frame& next() override;
  void open_listed_doors(const TraceListing& listing, std::vector<std::uint8_t>& open) const;

  const World& world_;
  const Scenario& scenario_;
  TraceSurvey survey_;
  TraceReader reader_;
  TraceFrame* latest_ = nullptr;
  AnchorFinder anchors_;
  DoorTimetable timetable_;
  DoorIndex doors_;
  Props props_{scenario_, 0};
  double before_s_ = 0;  ///< The time of the frame before.
};

}  // namespace sensebench
