#include "bench/scan/cells.hpp"

#include <gmock/gmock.h>

#include "core/base/disjoint_sets.hpp"
#include "core/navmesh/query.hpp"
#include "tests/bench/scan/ground_site.hpp"

namespace sensebench::scan {
namespace {

TEST(GroundCells, CoverEveryStoreyAndAreJoinedAsTheNavmeshIs) {
  const test::GroundSite rooms("level = 'rooms:size=24:storeys=2'");
  const NavMesh& mesh = rooms.world->navmesh();
  double ground_m2 = 0;
  for (const PolygonId polygon : rooms.polygons) ground_m2 += plan_area(mesh, polygon);

  DisjointSets sets(rooms.ground.cells.size());
  for (CellId id = 0; id < rooms.ground.cells.size(); ++id) {
    const Cell& cell = rooms.ground.cells[id];
    ground_m2 -= widen(cell.area_m2);
    EXPECT_LE(cell.area_m2, 0.2501F);
    for (const GroundCells::Link& link : rooms.ground.links_of(id)) {
      EXPECT_LT(distance(cell.anchor.point, rooms.ground.cells[link.to].anchor.point), 1.5F);
      sets.join(id, link.to);
    }
  }
  EXPECT_NEAR(ground_m2, 0, 0.01);
  for (CellId id = 0; id < rooms.ground.cells.size(); ++id) EXPECT_EQ(sets.root(id), 0);
}

//  +---++---+   The slit is 10 cm wide, inside one column of squares.
//  |   ||   |
//  +---++---+
TEST(GroundCells, NeverJoinTheSidesOfAThinWall) {
  using test::nav_rectangle;
  const test::GroundSite slit("level = 'none'\nnavmesh = [" + nav_rectangle(0, 0, 2.2, 2) +
                              nav_rectangle(2.3, 0, 4, 2) + nav_rectangle(0, 2, 4, 3) + "]");
  EXPECT_EQ(slit.ground.cells.size(), 8 * 6 + 4);
  const CellId west = slit.cell_near({2.1F, 0, 0.25F});
  EXPECT_NEAR(slit.ground.cells[west].area_m2, 0.1, 1e-6);
  EXPECT_EQ(slit.ground.links_of(west).size(), 2);
  EXPECT_EQ(slit.ground.cell_at(slit.ground.cells[west].anchor), west);
}

}  // namespace
}  // namespace sensebench::scan
