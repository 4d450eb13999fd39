#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "core/model/frame.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {

struct Headcount {
  std::uint32_t observers = 0;
  std::uint32_t targets = 0;
};

/// A run's frames, made one at a time so that memory does not grow with their number. They are the same on every pass,
/// so every sensor gets the same ones.
class FrameSource {
 public:
  FrameSource() = default;
  FrameSource(const FrameSource&) = delete;
  FrameSource& operator=(const FrameSource&) = delete;
  virtual ~FrameSource() = default;

  /// The frame of a tick below ticks(), valid until another is asked for. Going back plays again from the start.
  const Frame& at(std::uint32_t tick) {
    // If next() throws, the position stays unknown and the next call starts again.
    std::uint32_t played = std::exchange(played_, std::numeric_limits<std::uint32_t>::max());
    if (played > tick + 1) {
      rewind();
      played = 0;
    }
    for (; played <= tick; ++played) latest_ = &next();
    played_ = played;
    return *latest_;
  }

  /// At least 1.
  virtual std::uint32_t ticks() const = 0;
  virtual Pace pace() const = 0;
  /// The size of the run, as results give it. By default, that of its first frame.
  virtual Headcount headcount() {
    const Frame& first = at(0);
    return {static_cast<std::uint32_t>(first.observers.size()), static_cast<std::uint32_t>(first.targets.size())};
  }
  /// What users call an agent, a blocker or a sound of the latest frame.
  virtual std::string name_of(AgentId id) const = 0;
  /// A fingerprint of frames that come from a trace, and so do not follow from the scenario.
  virtual std::optional<std::uint64_t> trace_hash() const { return std::nullopt; }

 private:
  /// Goes back to before the first frame, which is where a new source stands.
  virtual void rewind() = 0;
  virtual const Frame& next() = 0;

  const Frame* latest_ = nullptr;
  std::uint32_t played_ = 0;
};

}  // namespace sensebench
