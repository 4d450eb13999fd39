#include "core/space/hazards.hpp"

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

TEST(Hazards, TheSkyIsNoLiquid) {
  EXPECT_TRUE(is_liquid({.name = "Lake"}));
  EXPECT_FALSE(is_liquid({.name = "Sky"}));
}

}  // namespace
}  // namespace sensebench
