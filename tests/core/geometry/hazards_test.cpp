#include "core/geometry/hazards.hpp"

#include <gtest/gtest.h>

namespace sensebench {
namespace {

TEST(Hazards, AreToldByTheLastWordOfANameOrAMaterial) {
  for (const char* name : {"Water", "retro/SLIME_1A", "*lava1", "M_Water_Deep", "OceanPlane.001", "KillZ", "killplane",
                           "SM_SkySphere", "skybox", "Death Zone (2)"}) {
    EXPECT_TRUE(is_hazard({.name = name})) << name;
    EXPECT_TRUE(is_hazard({.name = "Brush", .material = name})) << name;
  }
  for (const char* name : {"", "Plane", "WaterTower", "LavaRock", "sky_bridge", "Seat", "Skill", "lakeside", "Driver"})
    EXPECT_FALSE(is_hazard({.name = name, .material = name})) << name;
}

TEST(Hazards, AreNotSolidsOrPaintsThatEndLikeOne) {
  for (const char* name : {"Bridge_Over_River", "RoadToLake", "Rock_Lava", "Tower_Sky", "SkyBlue", "skyblue",
                           "SeaGreen", "AcidGreen", "WaterPipe", "WaterBodyIsland", "!Floor", "*0"})
    EXPECT_FALSE(is_hazard({.name = name, .material = name})) << name;
}

TEST(Hazards, IncludeTheEnginesStockWater) {
  for (const char* name :
       {"WaterProDaytime", "WaterBasicNightime", "Water4Advanced", "WaterBodyOcean", "WaterBodyCustom_2",
        "M_Water_Lake", "Water_Blue", "base_floor/water1", "*04awater1", "id1/*04mwat2", "!toxicgrn"})
    EXPECT_TRUE(is_liquid({.name = "Brush", .material = name})) << name;
  EXPECT_FALSE(is_liquid({.name = "!Level"}));
}

TEST(Hazards, TheSkyIsNoLiquid) {
  EXPECT_TRUE(is_liquid({.name = "Lake"}));
  EXPECT_FALSE(is_liquid({.name = "Sky"}));
}

}  // namespace
}  // namespace sensebench
