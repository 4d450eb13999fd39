#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/draw/pair_event.hpp"
#include "bench/draw/pair_picture.hpp"
#include "bench/jobs/comparison.hpp"
#include "bench/reference/reference.hpp"
#include "core/navmesh/detour.hpp"

namespace sensebench {

/// What the run found of an event, then how the rule comes to its answer.
struct Explanation {
  std::vector<Step> steps;
  std::string svg;  ///< Empty if one of the agents is not in the frame.
};

/// "clear", or "blocked by the shut door 'Gate'". The ray is the one through `obstacles` and `share`.
std::string ray_in_words(const PairSketch::Ray& ray, std::span<const reference::Obstacle> obstacles, double share,
                         const Level& level, const FrameSource& names);

/// Replays a scene's frames to explain what happened in them. It is fastest with the events in order of time.
class Explainer {
 public:
  explicit Explainer(const Scene& scene);

  /// Throws an Error if the agents are not where the event has them.
  Explanation explain(const PairEvent& event);
  reference::Reference& reference() { return reference_; }

 private:
  const Frame& frame_at(std::uint32_t tick);

  const Scene& scene_;
  Workers workers_{1};
  reference::Reference reference_;
  std::optional<DetourMesh> detour_;  ///< Made for the first sound.
};

}  // namespace sensebench
