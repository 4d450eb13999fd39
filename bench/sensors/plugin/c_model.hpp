#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "core/model/sensebench_plugin.h"
#include "core/model/world.hpp"

// The model in the structs of the C header. They are copies, so that the model can change while the header cannot.

namespace sensebench::plugin {

constexpr Vec3 from_c(SbVec3 v) { return {v.x, v.y, v.z}; }

/// Owns the arrays that C structs point to.
class CArrays {
 public:
  template <typename Items, typename Convert>
  auto* copy(const Items& items, const Convert& convert) {
    const auto array = std::make_shared<std::vector<decltype(convert(items.front()))>>();
    array->reserve(items.size());
    for (const auto& item : items) array->push_back(convert(item));
    arrays_.push_back(array);
    return array->data();
  }

 private:
  std::vector<std::shared_ptr<void>> arrays_;
};

/// Its names point into `world`.
class CWorld {
 public:
  explicit CWorld(const World& world);
  CWorld(const CWorld&) = delete;
  CWorld& operator=(const CWorld&) = delete;
  ~CWorld() = default;

  const SbWorld* get() const { return &world_; }

 private:
  CArrays arrays_;
  SbLevel level_;
  SbNavMesh navmesh_;
  std::deque<SbKind> kinds_;
  SbWorld world_;
};

/// It keeps its memory from tick to tick, as a game's own lists would.
class CFrame {
 public:
  void update(const Frame& frame, std::size_t door_count);

  const SbFrame* get() const { return &frame_; }
  OpenDoors open_doors() const { return open_doors_; }

 private:
  std::vector<SbAgent> observers_;
  std::vector<SbAgent> targets_;
  std::vector<SbSound> sounds_;
  std::vector<SbBlocker> blockers_;
  std::vector<SbAgent> emitters_;
  std::vector<float> emitter_ranges_m_;
  std::vector<std::uint8_t> open_doors_;
  SbFrame frame_{};
};

}  // namespace sensebench::plugin
