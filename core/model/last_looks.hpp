#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/model/frame.hpp"
#include "core/model/percept.hpp"

namespace sensebench {

/// Whom each observer saw at its last look: the state behind the lose-sight bounds. A sighting ends as soon as either
/// agent is missing from a frame, or its id passes on, or the observer is a target alone for a frame.
class LastLooks {
 public:
  /// Call for every frame, before the rest.
  void begin_tick(const Frame& frame);
  /// The observers at the indices `looked` have just looked, and these are all their percepts.
  void record(const Frame& frame, std::span<const std::uint32_t> looked, std::span<const Percept> percepts);

  /// Calls `visit(percept)` for each of the observer's sightings.
  template <typename Visit>
  void for_each_seen(AgentId observer, const Visit& visit) const {
    const Life& life = lives_[observer];
    if (!is_unbroken_since(observer, life.looked_on)) return;
    for (std::uint32_t at = life.first_sighting; at != kEnd; at = sightings_[at].next) {
      if (is_unbroken_since(sightings_[at].percept.target, life.looked_on)) visit(sightings_[at].percept);
    }
  }
  /// The sightings of all the frame's observers, sorted.
  std::vector<Percept> all(const Frame& frame) const;

  std::size_t memory_bytes() const;

 private:
  static constexpr std::uint32_t kEnd = ~std::uint32_t{0};

  /// The times are counts of begin_tick(), from 2 so that a new Life was not there on the tick before.
  struct Life {
    std::uint32_t generation = 0;
    std::uint32_t began_on = 0;
    std::uint32_t present_on = 0;
    std::uint32_t observed_on = 0;  ///< When it was last among the observers.
    std::uint32_t looked_on = 0;
    std::uint32_t first_sighting = kEnd;
  };
  /// A node of an observer's linked list, or of the free list.
  struct Sighting {
    Percept percept;
    std::uint32_t next = kEnd;
  };

  bool is_unbroken_since(AgentId id, std::uint32_t tick) const {
    return lives_[id].present_on == now_ && lives_[id].began_on <= tick;
  }

  std::vector<Life> lives_;  ///< By id.
  std::vector<Sighting> sightings_;
  std::uint32_t first_free_ = kEnd;
  std::uint32_t now_ = 1;
};

}  // namespace sensebench
