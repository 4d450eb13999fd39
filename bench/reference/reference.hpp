#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <vector>

#include "bench/reference/hearing.hpp"
#include "bench/reference/rays.hpp"
#include "bench/reference/sight.hpp"
#include "core/base/parallel.hpp"
#include "core/model/world.hpp"

namespace sensebench::reference {

/// The rule for whole frames: slow, plain, in double precision, and with no ray, zone or path code of any strategy.
class Reference {
 public:
  Reference(const World& world, const Workers& workers);

  /// What the observers at the `due` indices ought to perceive, sorted, if none saw anything at its last look.
  std::vector<Percept> perceive(Sense sense, const Frame& frame, std::span<const std::uint32_t> due);
  /// The same for every observer.
  std::vector<Percept> perceive(Sense sense, const Frame& frame);

  /// Given such percepts of sight, what they are if the pairs in `kept` were seen at the last look. Both are sorted.
  std::vector<Percept> keep_seeing(const Frame& frame, std::span<const Percept> percepts,
                                   std::span<const Percept> kept) const;

  const World& world() const { return world_; }
  const Workers& workers() const { return workers_; }
  const Sight& sight() const { return sight_; }
  /// `thread` is the caller's number in workers().
  Hearing& hearing(std::size_t thread = 0) { return hearing_[thread]; }

 private:
  std::vector<std::vector<Percept>> see(const Frame& frame, std::span<const std::uint32_t> due) const;
  std::vector<std::vector<Percept>> hear(const Frame& frame, std::span<const std::uint32_t> due);

  const World& world_;
  const Workers& workers_;
  Rays rays_;
  AnchorFinder anchors_;
  Sight sight_;
  KnownWalks known_walks_;  ///< Of the latest frame. They change only while no thread asks.
  std::deque<Hearing> hearing_;
};

}  // namespace sensebench::reference
