#include "core/navmesh/doors.hpp"

#include <gmock/gmock.h>

#include "bench/level/generate/level_builder.hpp"
#include "core/navmesh/build.hpp"
#include "core/navmesh/query.hpp"
#include "tests/support/navmesh_checks.hpp"

namespace sensebench {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

// Two doorways share a door, on the middle one of three storeys. One lies along the edge between two floors.
TEST(DoorCuts, MarkTheWidthOfEachLeafOnItsOwnStorey) {
  LevelBuilder floors;
  for (const float y : {0.0F, 3.0F, 6.0F}) floors.floor({0, y, 0}, {5, y, 8}).floor({5, y, 0}, {10, y, 8});
  LevelBuilder leaves;
  leaves.quad({2, 3, 1}, {2, 3, 3}, {2, 6, 3}, {2, 6, 1}).box({4.9F, 3, 4}, {5.1F, 5, 7});
  Level level = leaves.build();
  level.groups[0].door = 0;
  level.doors = {"Gate"};
  NavMesh mesh = navmesh_from_mesh(floors.build());
  cut_doors(mesh, level);
  EXPECT_EQ(test::broken_invariant(mesh), "");
  EXPECT_THAT(find_islands(mesh).area_m2, ElementsAre(80, DoubleNear(80, 1e-5), 80));

  float marked = 0;
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    const std::span<const NavEdge> edges = mesh.edges_of(polygon);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (edges[i].door == kNoDoor) continue;
      EXPECT_EQ(mesh.vertices[edges[i].vertex].y, 3);
      marked += distance(mesh.vertices[edges[i].vertex], mesh.vertices[edges[(i + 1) % edges.size()].vertex]);
    }
  }
  EXPECT_NEAR(marked / 2, 2 + 3 + 4 * 0.03F, 1e-4F);  // Each end has 3 cm of play.
}

}  // namespace
}  // namespace sensebench
