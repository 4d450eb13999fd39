#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/model/frame.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {

/// Frames, one at a time and the same on every pass, so that every strategy gets the same ones and memory does not grow
/// with their number.
class FrameSource {
 public:
  FrameSource() = default;
  FrameSource(const FrameSource&) = delete;
  FrameSource& operator=(const FrameSource&) = delete;
  virtual ~FrameSource() = default;

  /// At least 1.
  virtual std::uint32_t ticks() const = 0;
  virtual Pace pace() const = 0;
  /// Starts a pass.
  virtual void rewind() = 0;
  /// Called ticks() times a pass at most. The frame holds until the next call.
  virtual const Frame& next() = 0;
  /// What users call an agent of the latest frame.
  virtual std::string name_of(AgentId id) const = 0;
  /// A fingerprint of frames that come from a trace, and so do not follow from the scenario.
  virtual std::optional<std::uint64_t> trace_hash() const { return std::nullopt; }
};

}  // namespace sensebench
