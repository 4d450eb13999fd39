#pragma once

#include <cstdint>
#include <span>

#include "core/base/random.hpp"
#include "core/navmesh/navmesh.hpp"

// The two choices that a foraging animal makes.

namespace sensebench::play {

enum class Need : std::uint8_t { kEat, kRest, kRoam };

/// By weighted chance. Hunger and tiredness run from 0 to 1, and the weight of each doubles with every tenth; roaming
/// weighs as much as either does at 0.3.
Need pick_need(double hunger, double tiredness, Random& random);

/// Probes the ground in 16 directions, each as far as a wall allows, and gives the end of the run that keeps furthest
/// from all the threats together.
Vec3 way_out(const NavMesh& mesh, const Anchor& from, std::span<const Vec3> threats, OpenDoors doors);

}  // namespace sensebench::play
