#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/mind/awareness.hpp"
#include "core/mind/meters.hpp"
#include "core/model/frame.hpp"
#include "core/model/rule.hpp"

namespace sensebench {

/// The awareness of every observer, fed with what the strategies give. A tick costs in proportion to the observers who
/// looked and the percepts that came, not to the crowd, unless there is a detection meter.
class Minds {
 public:
  /// `loudest_m` is the range that a sound's distance is held against for the designed delay.
  Minds(const Rule& rule, const AwarenessRule& timers, float loudest_m);

  /// Call on every tick. `looked` are indices into Frame::observers.
  void see(const Frame& frame, std::span<const std::uint32_t> looked, std::span<const Percept> percepts);
  void hear(const Frame& frame, std::span<const Percept> percepts);

  void reset(AgentId observer) {
    if (observer < minds_.size()) minds_[observer] = {};
  }

  /// The agent or the sound behind an observer's last percept.
  struct Source {
    AgentId id = 0;
    std::uint32_t generation = 0;
  };
  /// For an observer that has perceived something.
  Source source_for(const Agent& observer) const { return minds_[observer.id].focus.source; }

  /// A blank one for an observer that has perceived nothing yet.
  const Awareness& of(const Agent& observer) const;
  /// Asks the CPU for what of() will read.
  void prefetch(AgentId observer) const;
  std::size_t memory_bytes() const { return minds_.capacity() * sizeof(Mind); }
  const AwarenessRule& timers() const { return timers_; }

 private:
  /// The percept that will count: of the highest grade, and then the nearest.
  struct Focus {
    Vec3 where;
    float distance_squared = 0;
    std::uint32_t targets = 0;
    Grade grade = Grade::kNone;
    Source source;  ///< It outlasts the rest, which is cleared once it is taken.
  };
  struct Mind {
    Awareness awareness;
    Focus focus;
    std::uint32_t generation = 0;
  };

  /// Finds agents by id, and looks through the list again only when its order has changed.
  class Finder {
   public:
    void new_frame() { searched_ = false; }
    const Agent* find(const std::vector<Agent>& agents, AgentId id_limit, AgentId id);
    void prefetch(const std::vector<Agent>& agents, AgentId id) const;

   private:
    std::vector<std::uint32_t> index_of_;
    bool searched_ = false;
  };

  void focus_on(const Frame& frame, std::span<const Percept> percepts);
  /// Takes an observer's focus, and gives it a new mind if its id has passed on.
  Awareness::Stimulus take_focus(const Agent& observer, float longest_m);

  AwarenessRule timers_;
  float loudest_m_;
  std::vector<float> sight_range_m_;  ///< By kind.
  std::vector<Mind> minds_;           ///< By id.
  std::vector<const Agent*> focused_;
  std::optional<Meters> meters_;
  Finder observers_;
  Finder targets_;
  std::optional<double> last_seen_s_;
};

}  // namespace sensebench
